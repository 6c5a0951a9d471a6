# The one way to split a table into records.

# The `by` columns' names: from the argument, or else from a grouped data frame.
select_by <- function(data, quo, call) {
  by <- select_columns(data, quo, "by", call)
  if (inherits(data, "grouped_df")) union(setdiff(names(attr(data, "groups")), ".rows"), by) else by
}

# The records that a call's `by` argument describes.
records_by <- function(data, quo, call) {
  split_records(data, select_by(data, quo, call))
}

# The records of a result whose keys are the columns before `column`.
records_before <- function(table, column) {
  split_records(table, names(table)[seq_len(match(column, names(table), nomatch = 1) - 1)])
}

# A list of `keys` (one sorted row per record) and each record's runs of adjacent rows, for the Rust
# type `Records`. Empty groups that a grouped data frame keeps are records.
split_records <- function(data, by) {
  rows <- vctrs::vec_size(data)
  if (length(by) == 0) {
    return(list(keys = new_table(list(), 1L), run_start = 1L, run_size = rows, runs_before = 0:1))
  }
  columns <- .subset(data, by)
  start <- rs_run_starts(columns, rows)
  run_keys <- new_table(lapply(columns, vctrs::vec_slice, start), length(start))
  if (length(start) == 1 && !inherits(data, "grouped_df")) {
    return(list(keys = run_keys, run_start = 1L, run_size = rows, runs_before = 0:1))
  }
  keys <- with_empty_groups(run_keys, data)
  kind <- vctrs::vec_group_id(keys)
  example <- replace(integer(attr(kind, "n")), kind, seq_along(kind))
  # Ranking one example of each kind is quicker than ranking all, and the same in every locale.
  record <- vctrs::vec_rank(vctrs::vec_slice(keys, example), ties = "sequential")
  keys <- vctrs::vec_slice(keys, replace(example, record, example))
  sort_runs(keys, start, record[kind[seq_along(start)]], rows)
}

# Like split_records(), from the `record` of each row: a row of `keys`, or NA for none.
as_records <- function(record, keys) {
  start <- rs_run_starts(list(record), length(record))
  sort_runs(keys, start, record[start], length(record))
}

sort_runs <- function(keys, start, record, rows) {
  in_order <- order(record, method = "radix")
  size <- c(start[-1], rows + 1L) - start
  list(
    keys = keys, run_start = start[in_order], run_size = size[in_order],
    runs_before = c(0L, cumsum(tabulate(record, vctrs::vec_size(keys))))
  )
}

with_empty_groups <- function(keys, data) {
  groups <- if (inherits(data, "grouped_df")) attr(data, "groups")
  if (all(names(keys) %in% names(groups))) vctrs::vec_rbind(keys, groups[names(keys)]) else keys
}

record_count <- function(records) {
  length(records$runs_before) - 1L
}

# The record that each row of the table belongs to.
record_of_rows <- function(records) {
  record <- rep.int(seq_len(record_count(records)), diff(records$runs_before))
  in_table <- order(records$run_start, method = "radix")
  rep.int(record[in_table], records$run_size[in_table])
}

# The row of `keys` that each row of `data` has; NA if none, or if their types don't match.
match_keys <- function(data, keys) {
  rlang::try_fetch(
    vctrs::vec_match(new_table(.subset(data, names(keys)), nrow(data)), keys),
    vctrs_error_incompatible_type = function(cause) NA
  )
}

# `x` as a list with an element for each of `count` records.
split_by_record <- function(x, record, count) {
  unname(split(x, as_factor(record, as.character(seq_len(count)))))
}

# "subject = M1, session = 2", for messages and plots.
record_labels <- function(keys) {
  if (length(keys) == 0) {
    return(rep("all data", vctrs::vec_size(keys)))
  }
  pairs <- Map(function(name, value) paste(name, "=", value), names(keys), keys)
  do.call(paste, c(unname(as.list(pairs)), sep = ", "))
}
