#' Split fixed-interval trials into latencies, IRTs and response durations
#'
#' Turns a table of events into the table that [fit_latencies()], [fit_irts()] and
#' [response_function()] take. Each row is a wait and the response that ends it. A trial's first
#' wait is its latency, and the others are interresponse times (IRTs).
#'
#' * A trial runs from a `start` event to the first `reinforcer` or `end` event. One event can end
#'   a trial and start the next.
#' * The response that earns the reinforcer completes the last wait, which keeps its full length.
#' * If the trial ends during a wait, as peak and fixed-time trials do, that wait is `censored`. A
#'   trial without a response is one censored latency.
#' * A response that is under way when a trial starts isn't counted. If a response's end was lost,
#'   its duration and the next IRT are `NA`.
#'
#' `status` is `"ok"`, `"unfinished"` for a trial during which the record stops, or
#' `"missing_marker"`. The last is given, with a warning, to a record without trials, which keeps
#' one empty row, and to a trial that hadn't ended when the next began. Any IRT of such a trial
#' might span its lost end, so its IRTs are `NA`.
#'
#' @inheritParams mark_trials
#' @param start,response,reinforcer The events that start a trial, begin a response and deliver the
#'   reinforcer, as character vectors. `reinforcer` may be `NULL` if `end` is given.
#' @param response_end The events that end a response, such as a head exit. With `NULL`, responses
#'   take no time and an IRT runs from one to the next.
#' @param end Any other events that end a trial, such as the end of a peak trial.
#' @param warm_up A whole number: how many trials to drop from the start of each record. Daniels and
#'   Sanabria (2016) dropped one.
#' @returns A tibble of the `by` columns and these, with times in seconds from the trial's start:
#'
#' | Column | Meaning |
#' |---|---|
#' | `trial`, `response` | The numbers of the trial in its record, and of the row in its trial |
#' | `latency`, `irt` | The length of the wait; the other is `NA` |
#' | `onset` | When the wait began |
#' | `censored` | The trial ended before a response did |
#' | `time`, `duration` | When the response began, and how long it lasted |
#' | `duration_censored` | The trial ended during the response |
#' | `status` | See Details |
#' | `trial_type`, `trial_duration` | The event that started the trial, and how long it lasted |
#' @family fixed-interval functions
#' @examples
#' events <- data.frame(
#'   event = c("light", "press", "press", "press", "food", "light", "dark"),
#'   time = c(0, 12, 20, 31, 31, 40, 130)
#' )
#' fi_trials(events, start = "light", response = "press", reinforcer = "food", end = "dark")
#' @export
fi_trials <- function(events, start, response, reinforcer = NULL, by = NULL, response_end = NULL,
                      end = NULL, warm_up = 0, event = "event", time = "time") {
  call <- rlang::current_env()
  check_data_frame(events)
  warm_up <- check_number(warm_up, min = 0, whole = TRUE)
  markers <- list(
    start = if (!missing(start)) start, response = if (!missing(response)) response,
    response_end = response_end, reinforcer = reinforcer, end = end
  )
  needed <- names(markers) %in% c("start", "response", if (is.null(end)) "reinforcer")
  marked <- marked_events(
    events, enquo(event), enquo(time), enquo(by), call, markers[needed], markers[!needed]
  )
  found <- run_batch("Splitting trials", function(batch) {
    rs_fi_trials(marked, marked$records, !is.null(response_end), warm_up, batch)
  })
  status <- c("ok", "unfinished", "missing_marker")[found$steps$kind]
  # A record without trials has one row.
  steps <- pmax(found$trials$steps, 1L, na.rm = TRUE)
  empty <- which(is.na(found$trials$steps))
  status[cumsum(steps)[empty]] <- "missing_marker"
  more <- list(
    status = status, trial_type = vctrs::vec_rep_each(marked$event[found$trials$start_row], steps),
    trial_duration = rep.int(found$trials$duration, steps)
  )
  keys <- marked$records$keys
  more[intersect(names(keys), c("trial_type", "trial_duration"))] <- NULL
  trials <- trial_table(keys, found$steps, more, call)
  warn_markers(length(empty), found$unended, found$stray)
  trials
}

trial_table <- function(keys, steps, more, call) {
  keyed_table(keys, steps$record, c(steps[!names(steps) %in% c("record", "kind")], more), call)
}

warn_markers <- function(empty, unended, stray) {
  message <- c(
    "!" = if (empty > 0) "{empty} record{?s} {?has/have} no trials after the warm-up.",
    "!" = if (unended > 0) {
      "{unended} trial{?s} hadn't ended when the next began, so {?its/their} IRTs are left out."
    },
    i = if (unended > 0) "Check that {.arg reinforcer} and {.arg end} name every ending event."
  )
  if (length(message) > 0) {
    warn_boutwise(c("Some rows have the status \"missing_marker\".", message), "missing_marker")
  }
  if (stray > 0) {
    inform_boutwise("Left out {stray} reinforcer{?s} that followed no {.arg start}.", "left_out")
  }
}
