#' Fit the average curve of peak trials
#'
#' Averages response rates over each record's trials in bins, and fits a Gaussian plus a linear ramp
#' by least squares:
#' `height * exp(-(time - peak_time)^2 / (2 * spread^2)) + baseline + ramp * (time - peak_time)`.
#'
#' Standard errors come from the variation between trials, since the bins of one trial aren't
#' independent. A curve without a clear peak inside the trial has the [status][boutwise_status]
#' `"at_bound"`. A record needs ten responses and seven bins.
#'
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
  responses <- trial_responses(data, quos, event, needs_duration = TRUE, call)
  bin_width <- check_bins(bin_width, responses$duration, call)
  trial <- select_columns(data, enquo(trial), "trial", call)
  if (length(trial) == 0) {
    abort_boutwise("{.arg trial} must name the columns that tell trials apart.", "column", call)
  }
  trial <- new_table(.subset(data, trial))
  trial <- replace(as.vector(vctrs::vec_group_id(trial)), !vctrs::vec_detect_complete(trial), NA)

  reports <- run_batch("Fitting peak curves", function(batch) {
    rs_fit_peak_curve(
      responses$time, trial, responses$records, responses$duration, bin_width, batch
    )
  })
  positive <- c("peak_time", "peak_rate", "spread", "fwhm", "cv", "height")
  scales <- c(rlang::rep_named(positive, "log"), baseline = "identity", ramp = "identity")
  new_fit(
    "boutwise_peak_curve", "Peak curve", responses$records, reports,
    scales = scales, counts = c("n_trials", "n_responses"), diagnostics = "r_squared"
  )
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
  rs_peak_rates(fit$estimates, record, time)
}
