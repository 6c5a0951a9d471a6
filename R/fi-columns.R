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
  values[record] <- x
  check_rows(
    x, is.na(x) | x <= 0 | x > longest_trial | x != values[record],
    "one positive number of at most a million seconds in each record", arg, call,
    "If it varies, add its column to {.arg by}.", "column"
  )
  values
}

# Records that have no rows, and so no value, get any.
require_durations <- function(durations, records, arg, call) {
  if (any(is.na(durations) & diff(records$runs_before) > 0)) {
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

trial_responses <- function(data, quos, event, needs_duration, call) {
  check_data_frame(data, call = call)
  time <- length_column(data, quos$time, "time", call)
  by <- select_by(data, quos$by, call)
  records <- split_records(data, by)
  time[chosen_events(data, event, by, records, call) == 0] <- NA
  duration <- record_durations(data, quos$duration, records, "duration", call)
  if (needs_duration) {
    duration <- require_durations(duration, records, "duration", call)
  }
  report_late(time, record_of_rows(records), duration, call)
  list(time = time, records = records, duration = duration)
}

report_late <- function(time, record, duration, call) {
  late <- time > duration[record] * (1 + 1e-8)
  if (!any(late, na.rm = TRUE)) {
    return()
  }
  responding <- function(rows) sum(tabulate(record[which(rows)]) > 0)
  if (responding(!late) < responding(!is.na(late)) / 2) {
    abort_boutwise(c(
      "In most records every {.arg time} is after {.arg duration}, as row {which.max(late)} is.",
      i = "Count seconds from the trial's start, as {.field trial_time} of {.fn mark_trials} does."
    ), "value", call)
  }
  inform_boutwise(
    "Left out {sum(late, na.rm = TRUE)} response{?s} after the trial's {.arg duration}.", "left_out"
  )
}
