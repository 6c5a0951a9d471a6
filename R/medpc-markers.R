# Reading a table of events for mark_trials() and fi_trials().

# The columns `event` and `time`, the `records`, each row's `kind` of event, and the `roles` of each
# kind. `needed` and `optional` hold the names of the events that have each role.
marked_events <- function(events, event, time, by, call, needed, optional) {
  event <- plain_column(events, event, "event", call)
  recorded <- plain_column(events, time, "time", call)
  time <- as_seconds(recorded, "time", call)
  records <- records_by(events, by, call)
  markers <- c(needed, Filter(Negate(is.null), optional))
  bits <- rs_role_bits()
  kinds <- distinct_values(event)
  has_role <- function(role) bits[[role]] * is_marker(kinds$values, markers[[role]], role, call)
  roles <- Reduce(`+`, lapply(names(markers), has_role))
  check_forwards(time, recorded, records, call)
  check_events_once(event, time, records, call)
  list(event = event, time = time, records = records, kind = kinds$position, roles = roles)
}

is_marker <- function(kinds, markers, arg, call) {
  if (!is.atomic(markers) || length(markers) == 0 || anyNA(markers)) {
    abort_argument(markers, "the names of one or more events", arg, call)
  }
  unseen <- setdiff(markers, kinds)
  known <- as.character(kinds[!is.na(kinds)])
  if (length(unseen) > 0 && length(known) > 0) {
    message <- c(
      "{.arg {arg}} names {.val {as.character(unseen)}}, which never occur{?s/}.",
      i = "The events are {.val {known}}."
    )
    if (all(markers %in% unseen)) {
      abort_boutwise(message, "unseen_event", call)
    }
    warn_boutwise(message, "unseen_event")
  }
  kinds %in% markers
}

check_forwards <- function(time, recorded, records, call) {
  rows <- rs_first_backwards(time, records)
  if (length(rows) > 0) {
    abort_boutwise(
      c("{.arg time} goes backwards at row {rows[[1]]}.", backwards_hints(recorded[rows])),
      "backwards", call
    )
  }
}

# Different events often share a tick, so a record is refused only if its events repeat as well.
check_events_once <- function(event, time, records, call) {
  record <- rs_first_repeated(time, records)
  if (is.na(record)) {
    return()
  }
  rows <- which(record_of_rows(records) == record)
  if (all(vctrs::vec_duplicate_detect(new_table(list(event = event[rows], time = time[rows]))))) {
    abort_repeated_rows(records, record, "event", call)
  }
}
