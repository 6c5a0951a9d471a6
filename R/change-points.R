#' Find where a rate or a measure changes
#'
#' The method of Gallistel et al. (2001, 2004) reads a cumulative record one event or trial at a
#' time. Its candidate change point is the point farthest from the straight line between the
#' record's two ends. When the log odds of a change there pass the `criterion`, the candidate closes
#' a segment and the search starts again from it.
#'
#' The test is repeated at every event, so a fixed criterion is not a significance level. A record
#' of 1,000 events at a constant random rate has about 60 change points at a criterion of 1.5, 16 at
#' 2, 1.4 at 3 and 0.2 at 4.
#'
#' By default each record gets the criterion at which about 5% of unchanging records of its length
#' have any change point; fewer do when short records hold only 0 and 1, or under the `"ks"` test.
#' For events that is 3.0 for 20, 3.8 for 100, 4.5 for 1,000 and 5.5 for a million. "Unchanging"
#' means random (Poisson) events or counts, so the bouts of a bursty record are changes.
#'
#' Events that share a tick of the clock are spread evenly across it. Missing times, trials and
#' overlapping visits are treated as in [fit_bouts()], which turns change points into bouts.
#'
#' @section Discrete trials:
#' For a learning curve, give a `measure` with a row per trial, in order, and a `test` that compares
#' the trials before the candidate with those after it. Missing values are passed over.
#'
#' | `test` | `measure` | Method |
#' |---|---|---|
#' | `"binomial"` | Counts, up to a million | As for event times |
#' | `"chisq"` | 0 or 1 | Pearson's test, or Fisher's if an expected count is below 5 |
#' | `"fisher"` | 0 or 1 | Fisher's exact test; up to 20,000 trials per record |
#' | `"t"` | Any numbers | Pooled-variance t test; a permutation test if neither side varies |
#' | `"ks"` | Any numbers | Asymptotic Kolmogorov–Smirnov test; up to 20,000 trials per record |
#'
#' All but the first are two-sided, and their log odds are log10((1 − p) / p). The t test's smallest
#' p values hold only for normal data, so without a `criterion` a change must also pass a
#' permutation test at the same level. One long latency is then no change point.
#'
#' @inheritParams fit_bouts
#' @param criterion `NULL` to allow for each record's length, or a number above 0 and at most 100:
#'   the base-10 log odds that a change must pass, as in the published method.
#' @param measure A numeric or logical column with a value per trial, instead of `time` or
#'   `interval`.
#' @param test A string: the test for a `measure`. See "Discrete trials".
#' @returns A tibble with a row per change point: the `by` columns, then `index`, the number within
#'   its record of the interval or trial that closes a segment.
#'
#' * For events, `time` is when that interval ends, and `rate_before` and `rate_after` are the rates
#'   per second of the segments on either side.
#' * For a `measure`, `row` is that trial's row in the data, and `mean_before` and `mean_after` are
#'   the segments' means.
#' @references Gallistel, C. R., Mark, T. A., King, A. P., & Latham, P. E. (2001), and Gallistel,
#'   C. R., Fairhurst, S., & Balsam, P. (2004), as described by Hoffman (2015).
#' @examples
#' change_points(interval = c(0.1, 0.12, 0.09, 0.11, 0.1, 5, 0.1, 0.08, 0.12, 0.1), criterion = 2)
#'
#' learning <- data.frame(correct = rbinom(120, 1, rep(c(0.2, 0.9), each = 60)))
#' change_points(learning, measure = correct, test = "chisq")
#' @export
change_points <- function(data = NULL, time, interval, by = NULL, criterion = NULL, end = NULL,
                          trial, resolution = NULL, event = NULL, measure, test = NULL) {
  call <- rlang::current_env()
  criterion <- if (!is.null(criterion)) check_number(criterion, above = 0, max = 100)
  quos <- list(
    time = enquo(time), interval = enquo(interval), end = enquo(end), trial = enquo(trial),
    by = enquo(by)
  )
  if (!missing(measure) || !is.null(test)) {
    no_events <- all(missing(time), missing(interval), missing(end), missing(trial))
    if (!all(no_events, is.null(resolution), is.null(event), !missing(measure))) {
      abort_boutwise(
        "Give either event times, or a {.arg measure} per trial with its {.arg test}.",
        "argument", call
      )
    }
    return(trial_change_points(data, enquo(measure), quos$by, test, criterion, call))
  }
  events <- event_table(data, quos, event, resolution, call)
  found <- run_batch("Finding change points", function(batch) {
    rs_change_points(events$table, criterion, batch)
  })
  keyed_table(events$table$records$keys, found$record, list(
    index = found$index, time = like_times(found$place, events),
    rate_before = rate_of(1, found$mean_before), rate_after = rate_of(1, found$mean_after)
  ))
}

trial_change_points <- function(data, measure, by, test, criterion, call) {
  check_choice(test, c("binomial", "chisq", "fisher", "t", "ks"), call = call)
  if (is.null(data)) {
    data <- vectors_as_table(list(measure = measure, by = by), call)
    measure <- rlang::quo("measure")
    by <- rlang::quo(!!setdiff(names(data), "measure"))
  }
  values <- numeric_column(check_data_frame(data, call = call), measure, "measure", call)
  records <- records_by(data, by, call)
  check_measure(values, test, records, call)
  if (is.null(criterion)) {
    check_not_cumulative(values, records, call)
  }
  if (anyNA(values)) {
    inform_boutwise(c(i = "Left out {sum(is.na(values))} row{?s} with a missing measure."), "rows")
  }
  found <- run_batch("Finding change points", function(batch) {
    rs_trial_change_points(records, values, test, criterion, batch)
  })
  keyed_table(records$keys, found$record, list(
    index = found$index, row = as.integer(found$place),
    mean_before = found$mean_before, mean_after = found$mean_after
  ), call)
}

check_measure <- function(values, test, records, call) {
  most <- c(binomial = 1e6, chisq = 1, fisher = 1)[test]
  if (!is.na(most)) {
    check_rows(
      values, values < 0 | values > most | values != trunc(values),
      sprintf("whole numbers from 0 to %d for the {.val %s} test", as.integer(most), test),
      "measure", call, "The {.val t} and {.val ks} tests take any numbers.", "argument"
    )
  }
  if (test %in% c("fisher", "ks") && any(tabulate(record_of_rows(records)) > 20000)) {
    abort_boutwise(c(
      "The {.val {test}} test takes at most 20,000 trials per record.",
      i = "Name the subject's column in {.arg by}, or use the {.val chisq} or {.val t} test."
    ), "limit", call)
  }
}

# A running total has a change point every few trials, whatever the animal does.
check_not_cumulative <- function(values, records, call) {
  if (length(rs_first_backwards(values, records)) > 0) {
    return()
  }
  record <- record_of_rows(records)
  rows <- order(replace(record, is.na(values), NA), na.last = NA, method = "radix")
  step <- diff(values[rows])[diff(record[rows]) == 0]
  if (length(step) > 0 && sum(step > 0) >= 10 * record_count(records)) {
    abort_boutwise(c(
      "{.arg measure} never falls, so it looks like a running total or a trial number.",
      i = "Give each trial's own value. If these are, give a {.arg criterion}."
    ), "value", call)
  }
}
