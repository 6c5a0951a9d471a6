#' Mark the trials in a table of events
#'
#' Numbers the trials of each record from the events that start and end them. [fit_bouts()] uses
#' them, so that the time between trials is never taken for a pause, and a pause that a trial's end
#' cuts short still counts.
#'
#' * A trial includes both its markers. The order of the rows decides, so a response that shares a
#'   clock tick with a marker stays on the side where it was recorded.
#' * An event named in both `start` and `end` ends one trial and starts the next, to which it
#'   belongs.
#' * A record's last trial needs no end marker: it runs to the last row. An earlier trial without
#'   one can't be told from the time that follows it, so its rows get `NA`, with a warning. Later
#'   trials keep their numbers.
#' * An end marker between trials is ignored.
#'
#' @param events A data frame with one row per event, in recorded order within each record, such
#'   as the result of [medpc_events()].
#' @param start,end The events that start and end a trial, as character vectors. With
#'   `end = NULL`, each trial runs until the next starts.
#' @param by <[`tidy-select`][tidyselect::language]> The columns that identify a record, such as
#'   `c(subject, session)`. A grouped data frame supplies its groups.
#' @param event,time The columns with the events' names and times, as bare names or strings.
#' @param unended What becomes of a trial that hasn't ended when the next starts: `"omit"` leaves it
#'   unmarked, and `"extend"` runs it up to that start.
#' @returns `events` with six more columns, all `NA` between trials:
#'
#' | Column | Meaning |
#' |---|---|
#' | `trial` | 1, 2, and so on in each record |
#' | `trial_time` | Seconds since the trial started |
#' | `trial_type` | The event that started it |
#' | `trial_duration` | Seconds for which it was observed |
#' | `trial_ended` | `FALSE` if the record stopped first; the duration then runs to its last row |
#' | `trial_idle` | Seconds of adjoining trials of this type without this row's kind of event |
#'
#' With `trial_idle`, a table that you cut down to one kind of event still tells [fit_bouts()] how
#' long the animal was observed.
#' @family MED-PC functions
#' @export
#' @examples
#' events <- data.frame(
#'   event = c("opens", "press", "closes", "press", "opens", "press"),
#'   time = c(0, 4, 10, 12, 20, 23)
#' )
#' mark_trials(events, start = "opens", end = "closes")
mark_trials <- function(events, start, end = NULL, by = NULL, event = "event", time = "time",
                        unended = "omit") {
  call <- rlang::current_env()
  check_data_frame(events)
  check_choice(unended, c("omit", "extend"))
  marked <- marked_events(
    events, enquo(event), enquo(time), enquo(by), call,
    needed = list(start = if (!missing(start)) start), optional = list(end = end)
  )
  # Without an end marker, a trial ends where the next starts.
  if (is.null(end)) {
    marked$roles <- marked$roles * (1L + rs_role_bits()$end)
  }
  found <- run_batch("Marking trials", function(batch) {
    rs_mark_trials(marked, marked$records, unended == "omit", batch)
  })
  rows <- found$rows
  if (length(found$unended) > 0) {
    warn_unended(found$unended, marked$records)
  }
  if (nrow(events) > 0) {
    report_no_trials(found$started == 0, marked$records)
  }

  events[["trial"]] <- rows$trial
  events[["trial_time"]] <- rows$time
  events[["trial_type"]] <- marked$event[rows$start_row]
  events[["trial_duration"]] <- rows$duration
  events[["trial_ended"]] <- rows$ended
  events[["trial_idle"]] <- rows$idle
  events
}

warn_unended <- function(rows, records) {
  warn_boutwise(c(
    "{length(rows)} trial{?s} had no end marker, and {?is/are} left unmarked:",
    record_bullets(records, unique(record_of_rows(records)[rows])),
    i = "Check that {.arg end} names every event that ends a trial.",
    i = "To run such trials up to the next start, set {.code unended = \"extend\"}."
  ), "unended_trial")
}

report_no_trials <- function(none, records) {
  if (any(none)) {
    inform_boutwise(c(
      "{sum(none)} record{?s} {?has/have} no trials:", record_bullets(records, none)
    ), "no_trials")
  }
}

record_bullets <- function(records, chosen) {
  as_bullets(record_labels(vctrs::vec_slice(records$keys, chosen)))
}
