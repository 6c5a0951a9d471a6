# Reading the columns that the fixed-interval and peak functions share.

# The most that `fi`, or a trial's `duration`, can be in seconds, and the most bins in a table.
longest_trial <- 1e6
most_bins <- 1e7

# A column of lengths of time: NA stays, and a negative one is an error.
length_column <- function(data, quo, arg, call) {
  x <- as_lengths(plain_column(data, quo, arg, call), arg, call)
  hint <- "Count times within each trial, as {.fn fi_trials} does."
  check_rows(x, x < 0, "at least 0", arg, call, hint, "negative_interval")
}

# A column called `censored` counts even if it isn't named: ignoring it would bias the fit.
censored_column <- function(data, quo, lengths, call) {
  name <- select_column(data, quo, "censored", call, required = FALSE)
  flags <- .subset2(data, name %||% "censored") %||% logical(length(lengths))
  if (is.logical(flags) && !anyNA(flags)) {
    return(flags)
  }
  is_flag <- if (is.logical(flags) || is.numeric(flags)) flags %in% 0:1 else FALSE
  check_rows(flags, !is_flag & !is.na(lengths), "TRUE or FALSE", "censored", call, class = "column")
  flags %in% 1
}

# A length of time for each record, given as one number or as a column that is constant within
# records. If the argument is NULL, it is the numeric column `fallback`, or else NA.
record_durations <- function(data, quo, records, arg, call, fallback = NULL) {
  given <- columns_or_values(data, quo, arg, call, required = FALSE) %||%
    Filter(is.numeric, .subset(data, names(data) %in% fallback))
  values <- rep(NA_real_, record_count(records))
  if (length(given) == 0) {
    return(values)
  }
  if (is.null(names(given))) {
    values[] <- check_duration(given[[1]], above = 0, max = longest_trial, arg = arg, call = call)
    return(values)
  }
  x <- as_seconds(given[[1]], arg, call)
  record <- record_of_rows(records)
  # The rows between trials, and a trial that was cut off as it began, need no value.
  needed <- has_trial_time(data)
  values[record[needed]] <- x[needed]
  check_rows(
    x, needed & (is.na(x) | x <= 0 | x > longest_trial | abs(x - values[record]) > 1e-8 * x),
    "one positive number of at most a million seconds in each record", arg, call,
    "If it varies, add its column to {.arg by}.", "column"
  )
  values
}

has_trial_time <- function(data) {
  observed <- data[["trial_duration"]]
  if (is.numeric(observed) && !all(is.na(observed))) !is.na(observed) & observed > 0 else TRUE
}

# Records that have no rows in a trial, and so no value, get any.
require_durations <- function(durations, records, arg, call) {
  if (all(is.na(durations)) && any(diff(records$runs_before) > 0)) {
    abort_boutwise(
      "{.arg {arg}} is missing: give a number of seconds or a column.", "argument", call
    )
  }
  replace(durations, is.na(durations), 1)
}

check_bins <- function(bin_width, durations, call) {
  bin_width <- check_duration(bin_width, above = 0, call = call)
  if (sum(durations) / bin_width > most_bins || any(durations / bin_width > most_bins / 100)) {
    abort_boutwise(c(
      "There can be at most 100,000 bins in a record, and 10 million in all.",
      i = "Use a larger {.arg bin_width}."
    ), "limit", call)
  }
  bin_width
}

# Adds `fi` to a fit's reports, and the estimates named in `times` as shares of it.
add_relative <- function(reports, fi, times, keys) {
  if (all(is.na(fi))) {
    return(reports)
  }
  fi <- rep(fi, each = length(reports$status$codes) / length(fi))
  relative <- lapply(reports$estimates[times], `/`, fi)
  names(relative) <- paste0(times, "_relative")
  reports$estimates <- c(reports$estimates, if (!"fi" %in% names(keys)) list(fi = fi), relative)
  reports
}

# The checked times of responses, with the `records` and `trials` that they belong to, each record's
# `duration`, and whether each trial `is_cut` short. Without `trial` columns, a record is a trial.
trial_responses <- function(data, quos, event, needs_duration, call, trial = NULL) {
  time <- length_column(data, quos$time, "time", call)
  by <- select_by(data, quos$by, call)
  records <- split_records(data, by)
  trials <- if (is.null(trial)) records else split_records(data, union(by, trial))
  chosen <- chosen_events(data, event, by, records, call)
  if (!is.null(chosen)) {
    time[chosen == 0] <- NA
  }
  duration <- record_durations(data, quos$duration, records, "duration", call)
  if (needs_duration) {
    duration <- require_durations(duration, records, "duration", call)
  }
  if (is.null(trial)) {
    check_one_trial(data[["trial"]], time, trials, call)
  }
  own_duration <- if (is.null(trial)) duration else duration[record_of(trials, records)]
  late <- count_late(time, trials, own_duration, call)
  if (late > 0 || anyNA(duration)) {
    check_trial_clock(data, time, names(trials$keys), "time", call)
  }
  check_trials_apart(data, time, trials, if (is.null(trial)) "by" else "trial", call)
  check_entered_once(time, trials, "time", call)
  if (late > 0) {
    inform_boutwise("Left out {late} response{?s} after the trial's {.arg duration}.", "left_out")
  }
  list(
    time = time, records = records, trials = trials, duration = duration,
    is_cut = cut_short(data, trials, own_duration)
  )
}

# The record that each trial belongs to.
record_of <- function(trials, records) {
  if (length(records$keys) == 0) {
    return(rep(1L, record_count(trials)))
  }
  match_keys(trials$keys, records$keys)
}

check_one_trial <- function(trial, time, records, call) {
  if (is.null(trial) || !is.atomic(trial) || "trial" %in% names(records$keys)) {
    return()
  }
  row <- first_change_within(replace(trial, is.na(time), NA), records)
  if (!is.na(row)) {
    abort_boutwise(c(
      "Each record must be one trial, but {.field trial} changes at row {row}.",
      i = "Add {.field trial} to {.arg by}, or average over trials with {.fn fit_peak_curve}."
    ), "column", call)
  }
}

count_late <- function(time, trials, duration, call) {
  limit <- duration * (1 + 1e-8)
  if (max(time, 0, na.rm = TRUE) <= min(limit, Inf, na.rm = TRUE)) {
    return(0)
  }
  trial <- record_of_rows(trials)
  late <- time > limit[trial]
  responding <- function(rows) sum(tabulate(trial[which(rows)]) > 0)
  if (responding(!late) < responding(!is.na(late)) / 2) {
    abort_session_time(
      "In most trials every {.arg time} is after {.arg duration}, as row {which.max(late)} is.",
      call
    )
  }
  sum(late, na.rm = TRUE)
}
