# What the augment(), predict() and simulate() methods share: the rows that they answer for.

# A list of `data` (newdata with the fit's keys) and the `record` of each of its rows.
place_in_records <- function(fit, newdata, call) {
  keys <- fit$records$keys
  check_data_frame(newdata, call = call)
  present <- names(keys) %in% names(newdata)
  if (!any(present)) {
    check_result_size(as.double(nrow(keys)) * nrow(newdata), call)
    record <- vctrs::vec_rep_each(seq_len(nrow(keys)), nrow(newdata))
    columns <- as.list(vctrs::vec_rep(as_plain_table(newdata), nrow(keys)))
    return(list(data = keyed_table(keys, record, columns, call), record = record))
  }
  if (!all(present)) {
    abort_boutwise(
      "{.arg newdata} must have all or none of the {.arg by} columns, {.field {names(keys)}}.",
      "column", call
    )
  }
  list(data = newdata, record = match_records(newdata, keys, "newdata", call))
}

# The record of each row of `data`, which has the columns of `keys`.
match_records <- function(data, keys, arg, call) {
  record <- match_keys(data, keys)
  if (anyNA(record)) {
    abort_boutwise(c(
      "Row {which.max(is.na(record))} of {.arg {arg}} belongs to no record of the fit.",
      i = "Its {.arg by} columns need the values and types of those in {.fn estimates}."
    ), "value", call)
  }
  record
}

new_column <- function(newdata, name, call) {
  newdata[[name]] %||%
    abort_boutwise("{.arg newdata} must have the column {.field {name}}.", "column", call)
}

# The row of estimates() for each `record` under `model`. The default is all of them under the first
# model, then under the next.
estimate_rows <- function(fit, record, model = NULL) {
  models <- model_count(fit)
  if (models == 1) {
    return(record)
  }
  (record - 1L) * models + (model %||% vctrs::vec_rep_each(seq_len(models), length(record)))
}

# `data` once per model, with `columns` in place of any of the same name.
add_model_columns <- function(fit, data, columns) {
  models <- fit$models[[1]]
  table <- as_plain_table(data)
  if (length(models) > 1) {
    table <- vctrs::vec_rep(table, length(models))
    label <- lapply(fit$models, vctrs::vec_rep_each, nrow(data))
    columns <- c(rlang::set_names(label, paste0(".", names(label))), columns)
  }
  new_table(c(.subset(table, !names(table) %in% names(columns)), columns), nrow(table))
}

repeat_simulations <- function(table, nsim, call) {
  nsim <- check_number(nsim, min = 1, whole = TRUE, call = call)
  check_result_size(nsim * max(nrow(table), 1), call)
  simulated <- vctrs::vec_rep(as_plain_table(table), nsim)
  simulated$.sim <- vctrs::vec_rep_each(seq_len(nsim), nrow(table))
  simulated
}

# Sorts columns by their `row` of estimates().
in_order_of_rows <- function(columns) {
  if (!is.unsorted(columns$row)) {
    return(columns)
  }
  lapply(columns, `[`, order(columns$row, method = "radix"))
}
