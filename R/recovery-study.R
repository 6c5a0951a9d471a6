#' Simulate from a fit, and see how well methods recover what is known
#'
#' `recovery_study()` simulates records from stated parameters or from a fit, fits them with any
#' methods, and sets each estimate beside the truth. Use it to see what a session of your length can
#' resolve, before or after running it. `simulate()` gives the records of a fit themselves.
#'
#' Records from a fit have as many intervals as the originals, on the same clock, drawn
#' independently from each record's model. They come from the first method, and records without a
#' model are left out. Where there are no stated parameters to compare with (a fit, or drift), the
#' truth is that of all the structure's simulated intervals. Both functions follow [set.seed()].
#'
#' @param x A data frame of structures as for [simulate_bouts()], the result of [fit_bouts()], or
#'   `NULL` to state the parameters in `...`.
#' @param method The methods to try, as in [fit_bouts()]. `NULL` takes a fit's own, with the
#'   structure and level that it chose, and otherwise the adaptive method.
#' @param replicates,nsim A whole number: how many records to draw from each structure or record.
#' @param ... For stated parameters, arguments of [simulate_bouts()]. For a fit, `n_intervals`, to
#'   try another length.
#' @param object The result of [fit_bouts()].
#' @param n_intervals A whole number: the intervals in every record. `NULL` keeps each one's own.
#' @param seed A whole number that seeds this call alone, or `NULL`.
#' @returns A tibble that starts with the structures' labels or the fit's `by` columns, and
#'   `replicate`.
#'
#' * `recovery_study()`: a row per record, `method` and `term`, with `estimate`, `truth`, their
#'   `ratio`, whether the 95% interval `covered` the truth, and `status`. It has an `autoplot()`.
#' * `simulate()`: a row per event, with `time` and the true state `pause`.
#' @examples
#' study <- recovery_study(
#'   within_rate = 4, initiation_rate = 0.25, p_end = 0.1, n_intervals = c(200, 2000),
#'   method = c("adaptive", "changepoint"), replicates = 20
#' )
#' aggregate(ratio ~ structure + method + term, study, quantile, c(0.1, 0.9))
#'
#' fit <- fit_bouts(simulate_bouts(p_end = 0.1), time = time)
#' simulate(fit, nsim = 2)
#' recovery_study(fit, replicates = 20)
#' @export
recovery_study <- function(x = NULL, method = NULL, replicates = 100, ...) {
  call <- rlang::current_env()
  is_fit <- inherits(x, "boutwise_fit")
  methods <- as_methods(method %||% if (is_fit) x$methods[1] else "adaptive", call)
  stated <- NULL
  if (is_fit) {
    events <- simulate(check_fit(x, "boutwise_bouts"), nsim = replicates, ...)
  } else {
    plan <- plan_from_dots(x, rlang::list2(...), replicates, call)
    events <- run_simulation(plan)
    stated <- stated_truth(plan)
  }
  labels <- setdiff(names(events), c("replicate", "time", "pause"))
  by <- c(labels, "replicate")
  fit <- fit_bouts(events, "time", by = tidyselect::all_of(by), method = methods)

  terms <- c("within_rate", "initiation_rate", "p_end")
  table <- confint(fit, terms)
  truths <- stated %||% realised_truth(events, labels)
  structure <- vctrs::vec_match(table[labels], truths$labels)
  truth <- truths$values[cbind(structure, match(table$term, terms))]
  study <- keyed_table(table[c(by, "method", "term")], seq_along(truth), list(
    estimate = table$estimate, truth = truth, ratio = table$estimate / truth,
    covered = table$conf.low <= truth & truth <= table$conf.high,
    status = rep(fit$estimates$status, each = length(terms))
  ))
  class(study) <- c("boutwise_recovery", class(study))
  study
}

plan_from_dots <- function(structures, given, replicates, call) {
  settings <- simulation_settings()
  if (length(given) > 0) {
    check_choice(rlang::names2(given), settings, several = TRUE, arg = "...", call = call)
  }
  arguments <- replace(as.list(formals(simulate_bouts))[settings], names(given), given)
  plan_simulation(structures, arguments, names(given), replicates, call)
}

# NULL if the parameters drift.
stated_truth <- function(plan) {
  if (all(unlist(plan$settings[endsWith(names(plan$settings), "_drift")]) == 1)) {
    parts <- plan$parts
    values <- true_parameters(parts$structure, parts$pause, parts$weight, parts$mean)
    list(labels = plan$labels, values = values)
  }
}

realised_truth <- function(events, labels) {
  structures <- split_records(events, labels)
  closes <- which(!is.na(events$pause))
  interval <- events$time[closes] - events$time[closes - 1L]
  values <- true_parameters(record_of_rows(structures)[closes], events$pause[closes], 1, interval)
  list(labels = structures$keys, values = values)
}

# A row per structure: within_rate, initiation_rate and p_end.
true_parameters <- function(structure, pause, weight, interval) {
  counts <- cbind(1 - pause, pause) * weight
  totals <- rowsum(cbind(counts, counts * interval), structure)
  cbind(totals[, 1:2, drop = FALSE] / totals[, 3:4], totals[, 2] / (totals[, 1] + totals[, 2]))
}

#' @rdname recovery_study
#' @export
simulate.boutwise_bouts <- function(object, nsim = 1, seed = NULL, n_intervals = NULL, ...) {
  rlang::check_dots_empty()
  call <- rlang::current_env()
  nsim <- check_number(nsim, min = 1, whole = TRUE)
  first <- rep_len(seq_along(check_fit(object)$methods) == 1, nrow(object$estimates))
  intervals <- object$diagnostics$n_intervals[first]
  if (!is.null(n_intervals)) {
    intervals[] <- check_number(n_intervals, min = 1, whole = TRUE)
  }
  check_simulation_size(nsim * sum(intervals), nsim * length(intervals), call)
  local_seed(seed)
  halves <- random_seed()
  states <- method_states(object, 1)
  ticks <- object$diagnostics$resolution[first]
  simulated <- run_batch("Simulating", function(batch) {
    rs_simulate_bout_fit(states, as.integer(intervals), ticks, nsim, halves, batch)
  })
  keys <- object$records$keys
  # A fit of simulated records has a `replicate` of its own.
  names(keys)[names(keys) == "replicate"] <- "source_replicate"
  keyed_table(keys, simulated$source, simulated[-1], call)
}
