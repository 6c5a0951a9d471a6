#' Plan how many animals to run, and for how long
#'
#' Gives the power of [fit_effects()] to find a difference between two conditions, for each
#' combination of the numbers of animals and sessions, the session's length and the effect.
#'
#' A record's value varies between animals, between sessions, and by its error of measurement. For
#' bouts that error follows from the numbers of intervals and pauses that a session is expected to
#' hold in each condition. Power comes from the noncentral t distribution. It is approximate if
#' sessions hold under about five pauses, and a small pilot study gives only rough variances.
#'
#' @param x The result of [fit_effects()] on a pilot study, or a list of stated values for a study
#'   of bouts: `within_rate` and `initiation_rate` (per second), `bout_length`, and the standard
#'   deviations of the parameter's log between animals and between sessions, `sd_animal` and
#'   `sd_session`. Stated intervals are taken to be exponential, which is cautious. A pilot's
#'   control condition is its first level of each factor and its least value of each covariate.
#' @param effect Numbers: the treated value over the control value. For a parameter on the logit
#'   scale it is an odds ratio, and on the identity scale a difference.
#' @param parameter A string: the parameter that the treatment changes. The default is
#'   `"initiation_rate"` for bouts, and otherwise the pilot's first.
#' @param animals Whole numbers: the animals in each group, or in all if each gets both conditions.
#' @param sessions Whole numbers: each animal's sessions in a condition.
#' @param duration For bouts, the lengths of a session, as seconds or difftimes. The default is the
#'   pilot's. For other fits, records are as large as the pilot's.
#' @param design A string: `"between"` for separate groups, or `"within"` if each animal gets both
#'   conditions.
#' @param power,alpha Numbers: the power wanted, and the test's two-sided level.
#' @returns A tibble with a row per combination, and its `std.error` (on the model's scale) and
#'   `power`. `animals_needed` is for that session length, and is `NA` above 1,000.
#'   `duration_needed` is for that many animals, in seconds, and is `NA` if no session is long
#'   enough.
#' @examples
#' rats <- list(
#'   within_rate = 3, initiation_rate = 0.1, bout_length = 7, sd_animal = 0.2, sd_session = 0.15
#' )
#' effects_power(rats, effect = 0.7, animals = c(6, 10), duration = c(300, 1800))
#' @export
effects_power <- function(x, effect, parameter = NULL, animals = c(6, 8, 10, 12, 16), sessions = 1,
                          duration = NULL, design = "between", power = 0.8, alpha = 0.05) {
  call <- rlang::current_env()
  check_supplied(call)
  is_within <- check_choice(design, c("between", "within")) == "within"
  read <- if (inherits(x, "boutwise_effects")) pilot_variation else stated_variation
  study <- read(x, parameter, is_within, call)
  is_ratio <- study$scale != "identity"
  plans <- expand.grid(KEEP.OUT.ATTRS = FALSE, list(
    animals = check_numbers(animals, min = 2, whole = TRUE),
    sessions = check_numbers(sessions, min = 1, whole = TRUE),
    duration = planned_durations(duration, study, call),
    effect = check_numbers(effect, above = if (is_ratio) 0 else -Inf)
  ))
  check_number(alpha, min = 1e-6, max = 0.5)
  check_number(power, above = alpha, max = 0.9999)
  new_table(c(
    list(parameter = rep(study$parameter, nrow(plans))), rev(plans),
    power_of_plans(plans, study, is_within, power, alpha)
  ))
}

power_of_plans <- function(plans, study, is_within, power, alpha) {
  # These are the parts of the variance of a difference, for one animal in each condition.
  lasting <- if (is_within) 4 * study$interaction else 2 * (study$animal + study$interaction)
  least <- lasting + 2 * study$session / plans$sessions
  errors <- study$error_variance(plans$duration, 1) +
    study$error_variance(plans$duration, plans$effect)
  variance <- least + errors / plans$sessions
  square <- (if (study$scale == "identity") plans$effect else log(plans$effect))^2
  power_of <- function(animals, sessions, signal) {
    paired_df <- if (study$interaction > 0) animals - 1 else animals * (2 * sessions - 1) - 1
    df <- if (is_within) paired_df else 2 * (animals - 1)
    stats::pf(stats::qf(1 - alpha, 1, df), 1, df, ncp = animals * signal, lower.tail = FALSE)
  }
  animals_needed <- function(sessions, signal) {
    match(TRUE, power_of(2:1000, sessions, signal) >= power) + 1L
  }
  signal_needed <- function(animals, sessions) {
    lack <- function(log_signal) power_of(animals, sessions, exp(log_signal)) - power
    exp(stats::uniroot(lack, c(-2, 2), extendInt = "upX", tol = 1e-8)$root)
  }
  # Errors of measurement fall in proportion as sessions lengthen, but the rest stays.
  room <- square / mapply(signal_needed, plans$animals, plans$sessions) - least
  list(
    std.error = sqrt(variance / plans$animals),
    power = power_of(plans$animals, plans$sessions, square / variance),
    animals_needed = mapply(animals_needed, plans$sessions, square / variance),
    duration_needed = plans$duration * (variance - least) / replace(room, room <= 0, NA)
  )
}

planned_durations <- function(duration, study, call) {
  if (is.null(duration)) {
    return(study$duration %||% abort_boutwise(
      "{.arg duration} must give the length of a session.", "argument", call
    ))
  }
  if (isTRUE(is.na(study$duration))) {
    abort_argument(duration, "NULL unless the pilot is a fit of bouts", "duration", call)
  }
  check_durations(duration, above = 0, call = call)
}

# Both of these give the variances between animals, between sessions and of an animal's response to
# a condition, and `error_variance(duration, effect)` for one record.

stated_variation <- function(x, parameter, is_within, call) {
  wanted <- c(effect_parameters, "sd_animal", "sd_session")
  if (!(is.list(x) || is.numeric(x)) || !setequal(names(x), wanted)) {
    expected <- paste("the result of fit_effects(), or a list of", in_words(wanted))
    abort_argument(x, expected, "x", call)
  }
  stated <- function(name, ...) check_number(x[[name]], ..., arg = paste0("x$", name), call = call)
  control <- unlist(Map(stated, effect_parameters, above = c(0, 0, 1)))
  parameter <- parameter %||% "initiation_rate"
  check_choice(parameter, effect_parameters, call = call)
  # A record of evenly spaced quantiles shows how much the overlap of bouts and pauses costs.
  counts <- ceiling(1000 * c(min(control[[3]] - 1, 100), min(1, 100 / (control[[3]] - 1))))
  intervals <- stats::qexp(unlist(lapply(counts, stats::ppoints)), rep(control[1:2], counts))
  ideal <- suppressWarnings(estimates(fit_bouts(
    data.frame(intervals), interval = "intervals", resolution = 0,
    method = method_log_frequency(refractory = 0)
  )))
  if (ideal$status != "ok" || control[[1]] <= control[[2]]) {
    abort_boutwise("Bouts and pauses with these rates can't be told apart.", "value", call)
  }
  unit_variance <- on_scale(ideal, parameter, "log")$error^2 * effective_count(ideal, parameter)
  list(
    parameter = parameter, scale = "log", animal = stated("sd_animal", min = 0)^2, interaction = 0,
    session = stated("sd_session", min = 0)^2,
    error_variance = bout_error_variance(control, parameter, unit_variance, call)
  )
}

pilot_variation <- function(x, parameter, is_within, call) {
  known <- names(Filter(function(part) isTRUE(part$converged), check_effects(x, "x", call)$parts))
  parameter <- parameter %||% c(intersect("initiation_rate", known), known, "")[[1]]
  part <- x$parts[[check_choice(parameter, known, call = call)]]
  # What a term's effects have in common over all conditions, and what is left.
  of_term <- function(term, fitted) {
    average <- colMeans(term$matrix)
    departures <- sweep(term$matrix, 2, average)
    variances <- row_squares(rbind(average, departures)) %*% c(fitted$covariance)
    c(variances[[1]], mean(variances[-1]))
  }
  spreads <- Reduce(`+`, Map(of_term, x$design$random, part$random), c(0, 0))
  study <- list(
    parameter = parameter, scale = x$scales[[parameter]], animal = spreads[[1]],
    interaction = spreads[[2]], session = part$record_sd^2, duration = NA_real_,
    error_variance = function(duration, effect) stats::median(part$errors)^2
  )
  # With one record each, animals and sessions can't be told apart, so the worse case is taken.
  if (length(part$random) == 0 && !is_within) {
    study[c("animal", "session")] <- list(study$session, 0)
  }
  if (!x$of_intervals || !all(effect_parameters %in% known)) {
    return(study)
  }
  first <- vctrs::vec_slice(x$predictors, which.min(vctrs::vec_rank(fixed_predictors(x))))
  control <- rlang::set_names(predict(x, first)$estimate, names(x$scales))[effect_parameters]
  table <- x$records[x$records$status == "ok", ]
  scaled <- on_scale(table, parameter, "log")$error^2 * effective_count(table, parameter)
  if (anyNA(control) || all(is.na(scaled))) {
    abort_boutwise("The pilot's control condition has too few bouts to plan from.", "value", call)
  }
  study$duration <- stats::median(table$n_events / table$overall_rate, na.rm = TRUE)
  unit_variance <- stats::median(scaled, na.rm = TRUE)
  study$error_variance <- bout_error_variance(control, parameter, unit_variance, call)
  study
}

# The predictors of the fixed effects, and a constant in case there are none.
fixed_predictors <- function(effects) {
  used <- intersect(all.vars(effects$design$fixed$terms), names(effects$predictors))
  c(effects$predictors[used], list(numeric(nrow(effects$predictors))))
}

# The variance of a parameter's log is inversely proportional to this.
effective_count <- function(values, parameter) {
  pauses <- values$n_events / values$bout_length
  switch(parameter,
    within_rate = values$n_events - pauses, initiation_rate = pauses,
    bout_length = pauses / (1 - 1 / values$bout_length)
  )
}

bout_error_variance <- function(control, parameter, unit_variance, call) {
  function(duration, effect) {
    values <- as.list(control)
    values[[parameter]] <- values[[parameter]] * effect
    if (any(values$bout_length <= 1)) {
      abort_boutwise("That {.arg effect} leaves no more than one event in a bout.", "value", call)
    }
    cycle <- (values$bout_length - 1) / values$within_rate + 1 / values$initiation_rate
    values$n_events <- values$bout_length * duration / cycle
    unit_variance / effective_count(values, parameter)
  }
}
