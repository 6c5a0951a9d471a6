#' Simulate from a fit, and see how well methods recover what is known
#'
#' `recovery_study()` simulates records from stated parameters or from a fit, fits them with any
#' methods, and sets each estimate beside the truth. Use it to see what a session of your length can
#' resolve, before or after running it. `simulate()` gives the records of a fit themselves.
#'
#' Records from a fit are drawn independently from each record's model, on the same clock and in the
#' same trials. Each trial keeps its first event, and runs to its end, which cuts its last interval
#' short. A trial or record without a known end has as many intervals as the original, and an
#' interruption counts as the end of a trial. The models are those of the first method, and records
#' without one are left out. Where there are no stated parameters to compare with (a fit, or drift),
#' the truth is that of all the structure's simulated intervals, at their full length. Both
#' functions follow [set.seed()].
#'
#' @param x A data frame of structures as for [simulate_bouts()], the result of [fit_bouts()], or
#'   `NULL` to state the parameters in `...`.
#' @param method The methods to try, as in [fit_bouts()]. `NULL` takes a fit's own, with the
#'   definitions and level that it chose, and otherwise the adaptive method.
#' @param replicates,nsim A whole number: how many records to draw from each structure or record.
#' @param ... For stated parameters, arguments of [simulate_bouts()]. For a fit, `n_intervals`, to
#'   try another length.
#' @param object The result of [fit_bouts()].
#' @param n_intervals A whole number: the intervals in every record, or with trials as many of
#'   those as held that number. `NULL` keeps each record's own.
#' @param seed A whole number that seeds this call alone, or `NULL`.
#' @returns A tibble that starts with the structures' labels or the fit's `by` columns, and
#'   `replicate`.
#'
#' * `recovery_study()`: a row per record, `method` and `term`, with `estimate`, `truth`, their
#'   `ratio`, whether the 95% interval `covered` the truth, and `status`. It has an `autoplot()`.
#' * `simulate()`: a row per event, with `time` and the true state `pause`. A fit with trials adds
#'   `trial`, and if their ends are known `trial_time` and `trial_duration`, which [fit_bouts()]
#'   uses. A trial without events has one row with no `time`.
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
  if (inherits(x, "boutwise_fit")) {
    x <- check_fit(x, "boutwise_bouts")
    methods <- lapply(as_methods(method %||% x$methods[1], call), with_source_replicate)
    simulated <- simulate_fit(x, replicates, call, ...)
    events <- simulated$events
    totals <- rowsum(do.call(cbind, simulated$totals[-1]), simulated$totals$source)
    truths <- list(labels = simulated$keys, values = parameters_of_totals(totals))
  } else {
    methods <- as_methods(method %||% "adaptive", call)
    plan <- plan_from_dots(x, rlang::list2(...), replicates, call)
    events <- run_simulation(plan)
    truths <- stated_truth(plan) %||% realised_truth(events, names(plan$labels))
  }
  labels <- names(truths$labels)
  by <- c(labels, "replicate")
  # Each replicate stands for another animal, unless the method already knows the animals.
  methods <- lapply(methods, function(method) {
    if (method$name == "adaptive" && is.null(method$animal)) method$animal <- by
    method
  })
  fit <- if ("trial" %in% setdiff(names(events), by)) {
    fit_bouts(events, "time", by = tidyselect::all_of(by), trial = "trial", method = methods)
  } else {
    fit_bouts(events, "time", by = tidyselect::all_of(by), trial = NULL, method = methods)
  }

  terms <- c("within_rate", "initiation_rate", "p_end")
  table <- confint(fit, terms)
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
  parameters_of_totals(rowsum(cbind(counts, counts * interval), structure))
}

# The columns of `totals` are the number within bouts and of pauses, and then the time of each.
parameters_of_totals <- function(totals) {
  counts <- totals[, 1:2, drop = FALSE]
  cbind(counts / totals[, 3:4, drop = FALSE], counts[, 2] / rowSums(counts))
}

#' @rdname recovery_study
#' @export
simulate.boutwise_bouts <- function(object, nsim = 1, seed = NULL, n_intervals = NULL, ...) {
  rlang::check_dots_empty()
  seed <- local_seed(seed)
  simulated <- simulate_fit(check_fit(object), nsim, rlang::current_env(), n_intervals)
  structure(simulated$events, seed = seed)
}

# The simulated `events`, the `keys` of the fit's records, and the `totals` of each replicate.
simulate_fit <- function(fit, nsim, call, n_intervals = NULL) {
  nsim <- check_number(nsim, min = 1, whole = TRUE, call = call)
  first <- estimate_rows(fit, seq_len(record_count(fit$records)), 1L)
  intervals <- fit$diagnostics$n_intervals[first]
  if (!is.null(n_intervals)) {
    intervals[] <- n_intervals <- check_number(n_intervals, min = 1, whole = TRUE, call = call)
  }
  check_simulation_size(nsim * sum(intervals), nsim * length(intervals), call)
  settings <- list(
    ticks = fit$diagnostics$resolution[first], intervals = n_intervals, replicates = nsim,
    events = nsim * sum(intervals)
  )
  halves <- random_seed()
  found <- run_batch("Simulating", function(batch) {
    rs_simulate_bout_fit(fit$events$table, method_states(fit, 1), settings, halves, batch)
  })
  events <- found$events
  keys <- fit$records$keys
  names(keys) <- source_names(names(keys), names(events))
  list(
    events = keyed_table(keys, events$source, events[-1], call), keys = keys, totals = found$totals
  )
}

# A fit of simulated records has a `replicate` of its own, and a fit by trial a `trial`.
source_names <- function(names, taken = "replicate") {
  clashes <- names %in% intersect(taken, c("replicate", "trial"))
  replace(names, clashes, paste0("source_", names[clashes]))
}

with_source_replicate <- function(method) {
  if (!is.null(method$animals)) {
    method$animal <- source_names(method$animal)
    names(method$animals) <- source_names(names(method$animals))
  }
  method
}
