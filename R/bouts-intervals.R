# From a call's columns to the checked table of events that the Rust side reads.

# `quos` holds the quosures time, interval, end, trial, by and perhaps censored. Without `data` they
# are vectors. `rules` has fit_bouts()'s observed, interrupt, dead_time and min_interval. Returns
# the data, the names of its columns by role, and `table`, which the Rust type `EventTable` reads.
# Raises faults in the times, and says how many rows were left out.
event_table <- function(data, quos, event = NULL, resolution = NULL, call = caller_env(),
                        rules = NULL) {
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
    columns <- list()
    for (role in names(quos)[names(quos) != "by"]) {
      columns[role] <- list(select_column(data, quos[[role]], role, call, FALSE))
    }
    by <- select_by(data, quos$by, call)
    columns <- with_marked_trial(columns, data, quos$trial, by)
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
    censored = censored_codes(column("censored"), call),
    chosen = chosen_events(data, event, c(by, unlist(columns)), records, call, rules$interrupt),
    resolution = resolution, dead_time = rules$dead_time, min_interval = rules$min_interval
  )
  is_stated <- !rlang::quo_is_null(rules$observed %||% rlang::quo(NULL))
  check_rules(rules, role, is_stated, call)
  infers_windows <- all(!is.null(rules), role == "time", !is_stated)
  if (is_stated) {
    windows <- stated_windows(data, rules$observed, table, call)
    table[names(windows)] <- windows
  } else if (infers_windows && has_trial_ends(data, c(columns$trial, by))) {
    table <- c(table, marked_windows(data, table))
    table$trials <- trials_across_sessions(data, table, by)
  }
  survey <- check_events(table, column(role), role, call)
  if (infers_windows && !rlang::quo_is_null(quos$trial)) {
    check_covered(table, survey$session_gap, call)
  }
  inform_rules(survey, role, is_stated)
  list(data = data, columns = columns, table = table)
}

with_marked_trial <- function(columns, data, trial, by) {
  if (rlang::quo_is_missing(trial) && has_marked_trials(data) && !"trial" %in% by) {
    columns$trial <- "trial"
  }
  columns
}

check_rules <- function(rules, role, is_stated, call) {
  if (role == "interval" && (is_stated || !is.null(rules$interrupt))) {
    abort_boutwise(c(
      "{.arg observed} and {.arg interrupt} go with {.arg time}, not with {.arg interval}.",
      i = "Mark the intervals that were cut short with {.arg censored}."
    ), "argument", call)
  }
  if (isTRUE(rules$dead_time > 0) && is.null(rules$interrupt)) {
    abort_boutwise(c(
      "{.arg dead_time} follows the events that {.arg interrupt} names, and there are none.",
      i = "To merge responses that come too close together, use {.arg min_interval}."
    ), "argument", call)
  }
}

has_trial_ends <- function(data, used) {
  "trial" %in% used && all(c("trial_time", "trial_duration") %in% names(data))
}

censored_codes <- function(censored, call) {
  if (!is.null(censored) && !all(censored %in% c(0, 1, NA))) {
    abort_argument(censored, "a column of TRUE and FALSE", "censored", call)
  }
  if (!is.null(censored)) as.integer(censored == 1)
}

vectors_as_table <- function(quos, call) {
  given <- quos[!vapply(quos, rlang::quo_is_missing, NA)]
  vectors <- Filter(Negate(is.null), lapply(given, rlang::eval_tidy))
  sizes <- vapply(vectors, vctrs::vec_size, 1L)
  if (length(unique(sizes)) > 1) {
    abort_boutwise("{.arg {names(vectors)}} must have the same length.", "argument", call)
  }
  new_table(rlang::duplicate(vectors), max(sizes, 0))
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
  if (!is.null(columns$censored) && is.null(columns$interval)) {
    abort_boutwise(c(
      "{.arg censored} goes with {.arg interval}, not with {.arg time}.",
      i = "Say when observation began and ended with {.arg observed}."
    ), "argument", call)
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

# For each row, 1 if `event` picks it, 2 if `interrupt` does, or else 0. If neither is given, it
# checks that no event types are mixed.
chosen_events <- function(data, event, used, records, call, interrupt = NULL) {
  candidates <- event_columns(data)
  if (is.null(event) && is.null(interrupt)) {
    for (name in candidates[!candidates %in% used]) {
      check_one_event_type(.subset2(data, name), name, records, call)
    }
    return(NULL)
  }
  if (length(candidates) != 1) {
    abort_boutwise("{.arg event} needs data with one column named {.field event}.", "column", call)
  }
  is_split_off <- !is.null(interrupt) && candidates %in% used
  if (any(is.null(event), interrupt %in% event, is_split_off)) {
    abort_boutwise(c(
      "{.arg interrupt} needs the response in {.arg event}, and other events in the same record.",
      i = "For example, {.code event = \"press\", interrupt = \"reinforcer\"}."
    ), "argument", call)
  }
  for_distinct(.subset2(data, candidates), function(types) {
    pick <- function(picked, arg) pick_events(types, picked, arg, candidates, nrow(data), call)
    pick(event, "event") + if (is.null(interrupt)) 0L else 2L * pick(interrupt, "interrupt")
  })
}

pick_events <- function(types, event, arg, column, rows, call) {
  known <- setdiff(c(levels(types), as.character(types)), NA)
  if (length(known) == 0) {
    abort_boutwise(c(
      "{.arg event} has nothing to pick: the column {.field {column}} holds no events.",
      i = "The data have {rows} row{?s}. Check that the file was read in full."
    ), "column", call)
  }
  check_choice(as.character(event), known, TRUE, arg, call)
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
