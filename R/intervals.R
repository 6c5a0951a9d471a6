# From a call's columns to the checked table of events that the Rust side reads.

# `quos` holds the quosures time, interval, end, trial and by. Without `data` they are vectors.
# Returns the data, the names of its columns by role, and `table`, which the Rust type `EventTable`
# reads. Raises faults in the times, and says how many rows were left out.
event_table <- function(data, quos, event = NULL, resolution = NULL, call = caller_env()) {
  if (is.null(data)) {
    data <- vectors_as_table(quos, call)
    columns <- as.list(rlang::set_names(names(data)))
    by <- intersect("by", names(data))
  } else {
    if (!is.data.frame(data)) {
      abort_boutwise(c(
        "{.arg data} must be a data frame, not {.obj_type_friendly {data}}.",
        i = "Pass a vector as {.code time = x} or {.code interval = x}."
      ), "argument", call)
    }
    roles <- c(time = "time", interval = "interval", end = "end", trial = "trial")
    columns <- lapply(roles, function(role) select_column(data, quos[[role]], role, call, FALSE))
    by <- select_by(data, quos$by, call)
    if (rlang::quo_is_missing(quos$trial) && has_marked_trials(data) && !"trial" %in% by) {
      columns$trial <- "trial"
    }
  }
  check_roles(columns, call)
  resolution <- check_resolution(resolution, call)

  role <- if (is.null(columns$time)) "interval" else "time"
  column <- function(role) if (!is.null(columns[[role]])) .subset2(data, columns[[role]])
  records <- split_records(data, by)
  table <- list(
    records = records,
    values = as_seconds(column(role), role, call),
    are_intervals = role == "interval",
    ends = if (!is.null(columns$end)) as_seconds(column("end"), "end", call),
    trials = trial_codes(column("trial")),
    chosen = chosen_events(data, event, c(by, unlist(columns)), records, call),
    resolution = resolution
  )
  outcome <- run_batch("Checking times", function(batch) rs_check_events(table, batch))
  if (!is.null(outcome$fault)) {
    shown <- format(column(role)[outcome$rows], trim = TRUE, digits = 12)
    abort_fault(outcome$fault, outcome$rows, shown, call)
  }
  inform_rules(outcome, role)
  list(data = data, columns = columns, table = table)
}

vectors_as_table <- function(quos, call) {
  given <- quos[!vapply(quos, rlang::quo_is_missing, NA)]
  vectors <- Filter(Negate(is.null), lapply(given, rlang::eval_tidy))
  sizes <- vapply(vectors, vctrs::vec_size, 1L)
  if (length(unique(sizes)) > 1) {
    abort_boutwise("{.arg {names(vectors)}} must have the same length.", "argument", call)
  }
  new_table(vectors, max(sizes, 0))
}

check_roles <- function(columns, call) {
  if (is.null(columns$time) == is.null(columns$interval)) {
    abort_boutwise(c(
      "Give exactly one of {.arg time} and {.arg interval}.",
      i = "{.arg time} is when each event happened; {.arg interval} is the time since the last."
    ), "argument", call)
  }
  if (!is.null(columns$end) && is.null(columns$time)) {
    abort_boutwise("{.arg end} goes with {.arg time}, not with {.arg interval}.", "argument", call)
  }
}

# A column `trial` alone may count something else, such as the pellets of a feeder.
has_marked_trials <- function(data) {
  all(c("trial", "trial_time") %in% names(data))
}

trial_codes <- function(trial) {
  if (is.null(trial) || is.integer(trial) || is.factor(trial)) {
    return(unclass(trial))
  }
  replace(as.vector(vctrs::vec_group_id(trial)), is.na(trial), NA)
}

event_columns <- function(data) {
  names(data)[tolower(names(data)) == "event"]
}

# 0 or 1 for each row if `event` picks event types; otherwise checks that none are mixed.
chosen_events <- function(data, event, used, records, call) {
  candidates <- event_columns(data)
  if (is.null(event)) {
    for (name in candidates[!candidates %in% used]) {
      check_one_event_type(.subset2(data, name), name, records, call)
    }
    return(NULL)
  }
  if (length(candidates) != 1) {
    abort_boutwise("{.arg event} needs data with one column named {.field event}.", "column", call)
  }
  for_distinct(.subset2(data, candidates), pick_events, event, candidates, nrow(data), call)
}

pick_events <- function(types, event, column, rows, call) {
  known <- setdiff(c(levels(types), as.character(types)), NA)
  if (length(known) == 0) {
    abort_boutwise(c(
      "{.arg event} has nothing to pick: the column {.field {column}} holds no events.",
      i = "The data have {rows} row{?s}. Check that the file was read in full."
    ), "column", call)
  }
  check_choice(as.character(event), known, TRUE, "event", call)
  as.integer(types %in% event)
}

check_one_event_type <- function(types, name, records, call) {
  if (length(rs_run_starts(list(types), vctrs::vec_size(types))) <= 1) {
    return(invisible())
  }
  # Looking only where the type or the record changes keeps this quick on a sorted table.
  record <- record_of_rows(records)
  rows <- rs_run_starts(list(types, record), length(record))
  rows <- rows[!is.na(types[rows])]
  pairs <- vctrs::vec_unique(new_table(list(record = record[rows], type = types[rows])))
  # Numbers that never repeat within a record count the events.
  is_counter <- is.numeric(types) && nrow(pairs) == length(record)
  mixed <- anyDuplicated(pairs$record)
  if (mixed > 0 && !is_counter) {
    rows <- rows[record[rows] == pairs$record[[mixed]]]
    abort_mixed_events(name, rows, as.character(types[rows]), call)
  }
}

# `found` are the types at `rows`, where they change within one record.
abort_mixed_events <- function(name, rows, found, call) {
  abort_boutwise(c(
    "The column {.field {name}} mixes event types: {.val {unique(found)}}.",
    x = "Row {rows[found != found[[1]]][[1]]} differs from those before it.",
    i = "Pick types with {.code event = \"{found[[1]]}\"}, or add {.field {name}} to {.arg by}."
  ), "mixed_events", call)
}

abort_fault <- function(fault, rows, shown, call) {
  message <- switch(fault,
    backwards = c(
      "{.arg time} goes backwards at row {rows[[1]]}: {shown[[1]]} follows {shown[[2]]} in row
       {rows[[2]]}.",
      i = "If the data hold several subjects or sessions, name their columns in {.arg by}.",
      i = "If these are intervals between events, pass them as {.arg interval}.",
      i = "If the rows are merely out of order, sort them by time."
    ),
    negative_interval = c(
      "{.arg interval} is negative in row {rows}: {shown}.",
      i = "If it spans two subjects or sessions, pass {.arg time} and {.arg by} instead."
    ),
    ends_before_start = c(
      "{.arg end} is earlier than {.arg time} in row {rows}.",
      i = "{.arg end} is when an event ended, not how long it lasted."
    )
  )
  abort_boutwise(message, fault, call)
}

inform_rules <- function(counts, role) {
  message <- c(
    i = if (counts$missing > 0) "Left out {counts$missing} row{?s} with a missing {role}.",
    i = if (counts$outside_trials > 0) "Left out {counts$outside_trials} event{?s} with no trial.",
    i = if (counts$overlapping > 0) {
      "{counts$overlapping} overlapping event{?s} began before an earlier one ended; the interval
       counts as 0."
    }
  )
  if (length(message) > 0) {
    inform_boutwise(message, "rows")
  }
}
