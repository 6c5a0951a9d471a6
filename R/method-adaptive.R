#' The adaptive bout method
#'
#' The default method of [fit_bouts()]. It finds the shapes of the interval distribution and where
#' bouts end from the data, with no family, bin width, break or starting value to choose, and no
#' rule that depends on the time scale.
#'
#' @details
#' 1. **One structure for each behaviour.** Mixtures of two to six components of the families in
#'    [method_mixture()], and exponentials after a refractory period, are compared by penalised
#'    likelihood on a panel of 12 records spread from the fastest to the slowest (up to 60 if
#'    records are short). All records count as one behaviour unless `behaviour` divides them.
#' 2. **Levels.** The smoothed histogram of log intervals shows where pauses begin. Behaviour nests
#'    (licks in bursts, bursts in meals), so there may be several such boundaries. The default is
#'    the shortest that is well marked: one that separates the intervals, lies in a trough, and
#'    leaves much time in few pauses.
#' 3. **Parameters per record.** Records share the families, the level and starting values, never
#'    estimates, so group effects aren't shrunk. Components to one side of a record's boundary
#'    belong wholly to that class, hidden tails included. Any that straddle it are divided there.
#' 4. **Order.** If an interval's neighbours predict it, as with drift or a wheel that spins up, a
#'    second mixture of the intervals with that taken out corrects the number of pauses.
#' 5. **Estimates.** Each interval is weighted by its probability of being a pause, which never
#'    falls as the interval grows. Standard errors allow for the uncertainty of the mixture's
#'    parameters and for runs of similar intervals, and take the structure and the boundary as
#'    given. A slow drift counts as part of the behaviour, not as error.
#'
#' A record has the status `"no_bouts"` if, by BIC, a second component doesn't improve on a single
#' process (short records get the benefit of the doubt where most of the study has bouts), or if its
#' pauses are less than 2.5 times as long as its other intervals. It is `"not_separated"`, and keeps
#' its estimates, if the boundary cuts through a mode, or merely cuts the tail off one: there is no
#' trough, and pauses are less than 5 times as long.
#'
#' Because the structure is shared, a record's estimates depend slightly on which others are fitted
#' with it. Pass `chosen_method(fit)` as `method` to fix the choice: each record's result is then
#' independent of the rest. Do that for new data, and to split a study over a cluster.
#'
#' @param level A whole number: the level to report, counted from the shortest boundary. `NULL`
#'   keeps the default, or for `chosen_method()` the one that the fit used.
#' @param behaviour A character vector: the `by` columns that tell different behaviours apart, such
#'   as licks and lever presses, which no one structure suits. `NULL` takes the column `event` if
#'   it is in `by`, and `character()` takes none.
#' @param fit The result of [fit_bouts()] with the adaptive method.
#' @returns `method_adaptive()` and `chosen_method()` return a method for [fit_bouts()], which can
#'   be printed and saved. `bout_levels()` returns a tibble with a row per behaviour and `level`:
#'   the typical `boundary` in seconds, the `share_longer` than that, and whether the fit `used` it.
#' @examples
#' # Licks in bursts, and bursts in meals.
#' state <- sample(3, 5000, replace = TRUE, prob = c(0.9, 0.09, 0.01))
#' licks <- cumsum(rlnorm(5000, log(c(0.15, 2, 600))[state], c(0.15, 0.5, 0.7)[state]))
#' fit <- fit_bouts(time = licks)
#' chosen_method(fit)
#' bout_levels(fit)
#'
#' meals <- fit_bouts(time = licks, method = chosen_method(fit, level = 2))
#' estimates(meals)
#' @export
method_adaptive <- function(level = NULL, behaviour = NULL) {
  level <- if (!is.null(level)) check_number(level, min = 1, whole = TRUE)
  if (!is.null(behaviour) && !is.character(behaviour)) {
    abort_argument(behaviour, "the names of columns", "behaviour", rlang::current_env())
  }
  new_method("adaptive", "adaptive", level = level, behaviour = behaviour)
}

#' @rdname method_adaptive
#' @export
chosen_method <- function(fit, level = NULL) {
  call <- rlang::current_env()
  at_level(find_choice(fit, call), level, call)
}

#' @rdname method_adaptive
#' @export
bout_levels <- function(fit) {
  method <- find_choice(fit, rlang::current_env())
  tables <- lapply(method$choices, level_table)
  behaviour <- rep(seq_along(tables), vapply(tables, nrow, 1L))
  keyed_table(method$behaviours, behaviour, vctrs::vec_rbind(!!!tables))
}

find_choice <- function(fit, call) {
  methods <- check_fit(fit, "boutwise_bouts", call = call)$methods
  Find(has_choice, methods) %||%
    abort_boutwise("{.arg fit} has no record fitted by the adaptive method.", "argument", call)
}

# A chosen method has a table of `behaviours`, and for each an element of `choices`, which is empty
# if none of its records could be fitted.
has_choice <- function(method) {
  any(lengths(method[["choices"]]) > 0)
}

level_table <- function(choice) {
  level <- seq_along(choice$centre)
  new_table(list(
    level = level, boundary = choice$tempo * exp(as.double(choice$centre)),
    share_longer = stats::plogis(as.double(choice$log_odds)), used = level == choice$level
  ))
}

# Completes the adaptive methods that have no structure yet. Alike ones share one search.
choose_structures <- function(methods, table, call) {
  open <- vapply(methods, function(method) method$name == "adaptive" && !has_choice(method), NA)
  if (!any(open)) {
    return(methods)
  }
  keys <- table$records$keys
  choose <- function(columns) {
    behaviours <- split_records(keys, columns)
    choices <- run_batch("Choosing a model", function(batch) {
      rs_choose_structures(table, behaviours, batch)
    })
    list(behaviours = behaviours$keys, choices = choices)
  }
  found <- for_distinct(lapply(methods[open], behaviour_columns, keys, call), lapply, choose)
  methods[open] <- Map(methods[open], found, f = function(method, found) {
    method[names(found)] <- found
    at_level(method, method$level, call)
  })
  methods
}

# Those that vary, so that a method chosen on one behaviour asks nothing of later data.
behaviour_columns <- function(method, keys, call) {
  columns <- method[["behaviour"]] %||% event_columns(keys)
  if (!all(columns %in% names(keys))) {
    abort_argument(columns, "columns that are in `by`", "behaviour", call)
  }
  Filter(function(name) vctrs::vec_unique_count(keys[[name]]) > 1, columns)
}

# A `level` of NULL keeps each choice's own.
at_level <- function(method, level, call) {
  if (is.null(level)) {
    return(method)
  }
  method$level <- check_number(level, min = 1, whole = TRUE, call = call)
  chosen <- lengths(method$choices) > 0
  found <- min(vapply(method$choices[chosen], function(choice) length(choice$centre), 1L), Inf)
  if (level > found) {
    abort_boutwise(
      "{.arg level} is {level}, but the data show {found} level{?s}.", "argument", call
    )
  }
  method$choices[chosen] <- lapply(method$choices[chosen], replace, "level", method$level)
  method
}

# The position of each record's behaviour among those of a chosen method, or 1 for all.
behaviour_of_records <- function(method, keys, call) {
  known <- method[["behaviours"]]
  if (length(known) == 0) {
    return(1L)
  }
  found <- if (all(names(known) %in% names(keys))) match_keys(keys, known) else NA
  if (anyNA(found)) {
    abort_boutwise(c(
      "{.arg method} was chosen for these behaviours, and each record must be one of them:",
      as_bullets(record_labels(known)),
      i = "Put {.field {names(known)}} in {.arg by}, and leave out any other behaviours."
    ), "argument", call)
  }
  found
}

describe_choices <- function(method) {
  named <- length(method$behaviours) > 0
  openings <- if (named) sprintf("For %s, the", record_labels(method$behaviours)) else "The"
  chosen <- lengths(method$choices) > 0
  unlist(Map(describe_choice, method$choices[chosen], openings[chosen]))
}

describe_choice <- function(choice, opening) {
  ranking <- choice$ranking
  structures <- paste0(
    vapply(ranking$families, paste, "", collapse = " + "),
    ifelse(ranking$refractory, " after a refractory period", "")
  )
  rivals <- utils::head(seq_along(structures)[-1], 2)
  levels <- level_table(choice)
  c(
    paste(opening, "adaptive method chose", structures[[1]]),
    sprintf(
      "  on %d record%s. Its penalised log-likelihood is higher by",
      choice$records, if (choice$records == 1) "" else "s"
    ),
    sprintf("    %.1f than that of %s", ranking$shortfall[rivals], structures[rivals]),
    if (length(choice$adjusted_starts) > 0 && choice$level == choice$default_level) {
      explained <- 100 * choice$explained
      sprintf("  Order is used: it explains %.0f%% of the variance within bouts.", explained)
    },
    sprintf(
      "  Level %d%s: the histogram divides near %s s, with %s%% of intervals beyond",
      levels$level, ifelse(levels$used, " (used)", ""), signif(levels$boundary, 2),
      signif(100 * levels$share_longer, 2)
    )
  )
}
