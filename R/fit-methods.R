#' Results of a fit
#'
#' Every `fit_*()` function returns plain R data that answers to these functions, and that
#' [saveRDS()] can store.
#'
#' @param x,object A fit.
#' @param parm A character vector of estimates, or `NULL` for all that have a standard error.
#' @param level A number between 0 and 1: the confidence level.
#' @param ... Not used.
#' @returns A tibble that starts with the `by` columns, sorted by them (text in C-locale order).
#'
#' * `estimates()`: a row per record and model, with the estimates, a [status][boutwise_status]
#'   and a `message`. It has no list columns, so it is ready for `lme4::lmer()` and [write.csv()].
#' * `tidy()`: a row per model parameter, with `term`, `estimate` and `std.error`, and for a
#'   mixture of bout intervals the `component`, from short to long, and its `family`.
#' * `glance()`: `logLik`, `df`, `nobs`, `AIC`, `AICc` and `BIC`, which are `NA` for a method
#'   without a likelihood, and any measure of the goodness of fit.
#' * `confint()`: a row per estimate, with `conf.low` and `conf.high`. These are Wald intervals, on
#'   the log scale for positive quantities and the logit scale for probabilities.
#' @examples
#' fit <- fit_bouts(time = cumsum(rexp(1000, ifelse(runif(1000) < 0.1, 0.2, 5))))
#' estimates(fit)
#' tidy(fit)
#' glance(fit)
#' confint(fit)
#' @export
estimates <- function(x, ...) {
  UseMethod("estimates")
}

#' @export
estimates.boutwise_fit <- function(x, ...) {
  check_fit(x)$estimates
}

#' @export
estimates.default <- function(x, ...) {
  check_fit(x)
}

#' @rdname estimates
#' @export
tidy.boutwise_fit <- function(x, ...) {
  terms <- check_fit(x)$parameters
  components <- list(component = as.integer(terms$component), family = decode(terms$family))
  fit_table(x, terms$row, c(
    Filter(function(column) !all(is.na(column)), components),
    list(term = decode(terms$term), estimate = terms$estimate, std.error = terms$std_error)
  ))
}

#' @rdname estimates
#' @export
glance.boutwise_fit <- function(x, ...) {
  likelihood <- check_fit(x)$likelihood
  criteria <- information_criteria(likelihood$log_lik, likelihood$df, likelihood$nobs)
  columns <- c(criteria, x$diagnostics, list(status = x$estimates$status))
  fit_table(x, seq_along(likelihood$df), columns)
}

information_criteria <- function(log_lik, df, nobs) {
  aic <- 2 * df - 2 * log_lik
  list(
    logLik = log_lik, df = as.integer(df), nobs = as.integer(nobs), AIC = aic,
    AICc = aic + 2 * df * (df + 1) / pmax(nobs - df - 1, 0), BIC = df * log(nobs) - 2 * log_lik
  )
}

#' @rdname estimates
#' @export
confint.boutwise_fit <- function(object, parm = NULL, level = 0.95, ...) {
  rlang::check_dots_empty()
  scales <- check_fit(object)$scales
  parm <- check_choice(parm %||% names(scales), names(scales), several = TRUE, arg = "parm")
  z <- stats::qnorm((1 + check_number(level, above = 0, max = 1)) / 2)
  table <- object$estimates
  estimate <- .subset(table, parm)
  std_error <- .subset(table, paste0(parm, "_se"))
  limit <- function(z) Map(wald_limit, estimate, std_error, z, scales[parm])
  by_row <- function(columns) c(do.call(rbind, unname(columns)))
  fit_table(object, rep(seq_len(nrow(table)), each = length(parm)), list(
    term = rep(parm, nrow(table)), estimate = by_row(estimate), std.error = by_row(std_error),
    conf.low = by_row(limit(-z)), conf.high = by_row(limit(z))
  ))
}

wald_limit <- function(estimate, std_error, z, scale) {
  switch(scale,
    identity = estimate + z * std_error,
    log = estimate * exp(z * std_error / estimate),
    logit = stats::plogis(stats::qlogis(estimate) + z * std_error / (estimate * (1 - estimate)))
  )
}

#' @export
predict.boutwise_fit <- function(object, ...) {
  abort_no_method("predictions", rlang::current_env())
}

#' @export
simulate.boutwise_fit <- function(object, nsim = 1, seed = NULL, ...) {
  abort_no_method("simulations", rlang::current_env())
}

abort_no_method <- function(what, call) {
  abort_boutwise(c(
    "This fit describes the data without a model of how they arose, so it has no {what}.",
    i = "See {.fn estimates}, {.fn augment} and {.fn autoplot}."
  ), "argument", call)
}

#' @export
print.boutwise_fit <- function(x, ...) {
  records <- record_count(check_fit(x)$records)
  cat(x$title, ": ", records, ngettext(records, " record\n", " records\n"), sep = "")
  writeLines(as.character(x$notes))
  table <- x$estimates
  if (any(table$status != "ok")) {
    cat("Status: ", count_statuses(table$status), "\n", sep = "")
  }
  hidden <- paste0(names(x$scales), "_se")
  print(table[setdiff(names(table), c(hidden, "message"))], ...)
  cat("estimates() gives the whole table.\n")
  invisible(x)
}

#' @export
summary.boutwise_fit <- function(object, ...) {
  table <- estimates(object)
  summary(as.data.frame(table[names(object$scales) %||% seq_along(table)]), ...)
}

#' @export
plot.boutwise_fit <- function(x, ...) {
  print(autoplot(x, ...))
}
