# Making columns, and the tibbles that functions return.

# A tibble from columns of equal length, without tibble()'s checks.
new_table <- function(columns, rows = vctrs::vec_size(columns[[1]])) {
  vctrs::new_data_frame(columns, n = as.integer(rows), class = c("tbl_df", "tbl"))
}

# A data frame without its groups, classes or other attributes.
as_plain_table <- function(data) {
  new_table(.subset(data, seq_along(data)), nrow(data))
}

# `columns` after the keys of the records that their rows belong to.
keyed_table <- function(keys, record, columns, call = caller_env()) {
  clash <- names(keys)[names(keys) %in% names(columns)]
  if (length(clash) > 0) {
    abort_boutwise(c(
      "The {.arg by} column {.field {clash[[1]]}} has the name of a column of the result.",
      i = "Rename it in the data."
    ), "column", call)
  }
  new_table(c(lapply(keys, slice_column, record), columns), length(record))
}

slice_column <- function(column, rows) {
  # R hears Ctrl-C only in loops and when it sleeps, and a wide table would keep it waiting.
  if (length(rows) > 1e6) {
    Sys.sleep(0)
  }
  vctrs::vec_slice(column, rows)
}

# From integer codes, which factor() would first turn into text.
as_factor <- function(codes, levels) {
  structure(codes, levels = levels, class = "factor")
}

# `convert(x, ...)`, computed once for each distinct value.
for_distinct <- function(x, convert, ...) {
  distinct <- distinct_values(x)
  convert(distinct$values, ...)[distinct$position]
}

# The distinct `values` of `x`, and each element's `position` among them.
distinct_values <- function(x) {
  found <- rs_distinct(x, vctrs::vec_size(x))
  kinds <- vctrs::vec_slice(x, found$first)
  values <- vctrs::vec_unique(kinds)
  position <- found$rows$position
  if (vctrs::vec_size(values) < vctrs::vec_size(kinds)) {
    position <- vctrs::vec_match(kinds, values)[position]
  }
  list(values = values, position = position)
}
