#' Fit the average curve of peak trials
#'
#' Averages response rates over each record's trials in bins, and fits a Gaussian plus a linear ramp
#' by least squares:
#' `height * exp(-(time - peak_time)^2 / (2 * spread^2)) + baseline + ramp * (time - peak_time)`.
#'
#' The ramp is kept at or above zero, so the curve is never negative.
#'
#' Responses come in bouts and trials differ, so trials are the unit. Standard errors come from the
#' variation between them, and `confint()` uses Student's t with two degrees of freedom fewer than
#' there are trials. A record needs ten responses and seven bins.
#'
#' The [status][boutwise_status] is `"ok"` only if the rate within the Gaussian's `fwhm` is higher
#' than in as long a time on each side. The two tests are quasi-Poisson, with the dispersion between
#' trials, at a level of 5% times `fwhm` / `duration`, which allows for the search. Otherwise it is
#' `"no_trend"`, or `"at_bound"` if the best curve has no peak inside the trial. A few trials often
#' can't show a peak, so pool sessions to reach about 20. Among curves that pass, the closest is
#' reported, so a burst in one trial isn't taken for the peak.
#'
#' @inheritSection fit_peak_trials How trials are counted
#' @inheritParams fit_peak_trials
#' @param by <[`tidy-select`][tidyselect::language]> The columns that identify a record, such as
#'   `subject`. A grouped data frame supplies its groups.
#' @param duration The length of a trial: a number of seconds, or a column that is constant within
#'   records.
#' @param trial <[`tidy-select`][tidyselect::language]> The columns that tell a record's trials
#'   apart, such as `c(session, trial)`.
#' @param bin_width A number of seconds.
#' @returns A [fit][estimates()]. Its `estimates()` are `n_trials`, `n_responses`, the terms above,
#'   `peak_rate` (`height` + `baseline`, per second), `fwhm` (the Gaussian's full width at half its
#'   height) and `cv` (`spread` / `peak_time`), with standard errors. `glance()` has `r_squared`.
#' @family fixed-interval functions
#' @seealso [fi_methods], [fi_plots]
#' @examples
#' presses <- data.frame(trial = 1:20, time = c(rnorm(600, 60, 15), runif(200, 0, 180)))
#' estimates(fit_peak_curve(subset(presses, time > 0), time, duration = 180, trial = trial))
#' @export
fit_peak_curve <- function(data, time, by = NULL, duration, trial, bin_width = 1, event = NULL) {
  call <- rlang::current_env()
  quos <- list(time = enquo(time), by = enquo(by), duration = enquo(duration))
  trial <- select_columns(check_data_frame(data), enquo(trial), "trial", call)
  if (length(trial) == 0) {
    abort_boutwise("{.arg trial} must name the columns that tell trials apart.", "column", call)
  }
  responses <- trial_responses(data, quos, event, needs_duration = TRUE, call, trial)
  bin_width <- check_bins(bin_width, responses$duration, call)
  is_trial <- vctrs::vec_detect_complete(responses$trials$keys[trial])
  inform_cut_short(sum(is_trial & responses$is_cut))
  record <- record_of(responses$trials, responses$records)
  kept <- as_records(replace(record, !is_trial | responses$is_cut, NA), responses$records$keys)

  reports <- run_batch("Fitting peak curves", function(batch) {
    rs_fit_peak_curve(responses$time, responses$trials, kept, responses$duration, bin_width, batch)
  })
  positive <- c("peak_time", "peak_rate", "spread", "fwhm", "cv", "height")
  scales <- c(rlang::rep_named(positive, "log"), baseline = "identity", ramp = "identity")
  new_fit(
    "boutwise_peak_curve", "Peak curve", responses$records, reports,
    scales = scales, counts = c("n_trials", "n_responses"), diagnostics = "r_squared"
  )
}

#' @export
better_limits.boutwise_peak_curve <- function(fit, parm, z) { # nolint: object_name, object_length.
  table <- fit$estimates
  # The t quantile has n - 2 degrees of freedom. A few trials pass the test for a peak only if they
  # happen to agree, which shrinks their standard errors, so n - 1 would cover too seldom.
  student <- stats::qt(stats::pnorm(z), pmax(table$n_trials - 2, 1))
  sapply(parm, simplify = FALSE, function(name) {
    limits <- wald_limits(table[[name]], table[[paste0(name, "_se")]], student, fit$scales[[name]])
    if (name == "baseline") lapply(limits, pmax, 0) else limits
  })
}

# Each record's stored state is its bins' middles, then their rates.
peak_bins <- function(fit) {
  bins <- fit$state$sizes / 2
  is_time <- rep.int(rep(c(TRUE, FALSE), length(bins)), rep(bins, each = 2))
  list(
    record = rep.int(seq_along(bins), bins), time = fit$state$values[is_time],
    rate = fit$state$values[!is_time]
  )
}

peak_rates <- function(fit, record, time) {
  rates <- rs_peak_rates(fit$estimates, record, time)
  # A falling ramp crosses zero after the trial. Fits of format 1 keep the curves that they had.
  if (fit$format > 1) pmax(rates, 0) else rates
}
