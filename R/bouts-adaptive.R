#' The adaptive bout method
#'
#' The default method of [fit_bouts()]. It defines a bout once for each animal, from all that
#' animal's records, and then measures only three parameters in each record. There is no family, bin
#' width, break or starting value to choose, and no rule depends on the unit of time.
#' `vignette("adaptive-method")` specifies it in full.
#'
#' @details
#' 1. **The study's guide.** The pooled histogram of log intervals shows where pauses begin.
#'    Behaviour nests (licks in bursts, bursts in meals), so there may be several such *levels*. The
#'    default is the best marked, with a preference for the shorter.
#' 2. **Each animal's definition** is a shape for intervals within bouts and a shape for pauses. If
#'    one standard family for each describes every animal of the study, those two families are
#'    used, and they count the pauses that hide among short intervals. Otherwise the animal's own
#'    histogram is divided at its own boundary. The guide only limits where that may lie, and tops
#'    up an animal that has few intervals.
#' 3. **Each record** has its own scale within bouts, scale of pauses and share of pauses. Each
#'    interval is then weighted by its probability of being a pause.
#'
#' Standard errors include the uncertainty of the definition, and allow for runs of similar
#' intervals. A steady drift counts as part of the behaviour, not as error.
#'
#' | Status | Given to |
#' |---|---|
#' | `"no_bouts"` | An animal whose intervals show one process that varies no more than Poisson's |
#' | `"not_separated"` | An animal with one hump, or no trough and pauses under 5 times as long |
#' | `"atypical"` | A record whose intervals or bouts are unlike its animal's |
#' | `"not_identified"` | A record in which no pause ends, or no interval is within a bout |
#' | `"coarse_clock"` | A record whose mean interval within bouts is under half a tick |
#' | `"too_few_events"` | A record with fewer than 3 intervals |
#'
#' `chosen_method(fit)` holds the guide and every animal's definition. Pass it as `method` to
#' measure further sessions of the same animals by the same definitions, or to split a study over a
#' cluster. An animal that it doesn't know is defined from its own records, so each animal's results
#' are then independent of the others'. A new cohort must not reuse the old animals' names.
#'
#' @param level A whole number: the level to report, counted from the shortest boundary. `NULL`
#'   keeps the default, or for `chosen_method()` the one that the fit used.
#' @param behaviour A character vector: the `by` columns that tell different behaviours apart, such
#'   as licks and lever presses, each of which gets its own guide. `NULL` takes the column `event`
#'   if it is in `by`, and `character()` takes none.
#' @param animal A character vector: the `by` columns that together name the animal, or
#'   `character()` if all records are one animal's. `NULL` goes by the columns' names, such as
#'   `subject` or `rat`, and failing that takes the column within which records are most alike.
#'   Printing the fit says which it took.
#' @param fit The result of [fit_bouts()] with the adaptive method.
#' @returns `method_adaptive()` and `chosen_method()` return a method for [fit_bouts()], which can
#'   be printed and saved. `bout_levels()` returns a tibble with a row per behaviour and `level`:
#'   the typical `boundary` in seconds, the `share_longer` than that, and whether the fit `used` it.
#' @seealso [nested_bouts()] for all levels at once, and [as_threshold()] for one criterion.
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
method_adaptive <- function(level = NULL, behaviour = NULL, animal = NULL) {
  level <- if (!is.null(level)) check_number(level, min = 1, whole = TRUE)
  columns <- list(behaviour = behaviour, animal = animal)
  for (arg in names(columns)) {
    if (!is.null(columns[[arg]]) && !is.character(columns[[arg]])) {
      abort_argument(columns[[arg]], "the names of columns", arg, rlang::current_env())
    }
  }
  new_method("adaptive", "adaptive", level = level, behaviour = behaviour, animal = animal)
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
  level <- seq_along(choice$boundary)
  new_table(list(
    level = level, boundary = as.double(choice$boundary),
    share_longer = as.double(choice$share_longer), used = level == choice$level
  ))
}

level_count <- function(method) {
  min(vapply(Filter(length, method$choices), function(choice) length(choice$boundary), 1L), Inf)
}

# Gives the `method` with its guides, and the `plan` that the Rust `fit_animals()` follows.
plan_adaptive <- function(method, table, call) {
  keys <- table$records$keys
  is_new <- !has_choice(method)
  if (is_new) {
    method$behaviours <- split_records(keys, behaviour_columns(method, keys, call))$keys
  }
  behaviour_of(method, keys, call)
  method$animal <- animal_columns(method, table, call)
  animals <- split_records(keys, unique(c(names(method$behaviours), method$animal)))
  if (is_new) {
    method$choices <- run_batch("Defining bouts", function(batch) {
      rs_make_guides(table, animals, split_records(animals$keys, names(method$behaviours)), batch)
    })
    method <- at_level(method, method$level, call)
  }
  count <- record_count(animals)
  # Without a name, an animal can't be told from the one that the method knows.
  is_named <- !is_new && length(method$animal) > 0 &&
    setequal(names(method$animals), names(animals$keys))
  known <- if (is_named) match_keys(animals$keys, method$animals) else NA
  plan <- list(
    animals = animals, behaviour = rep_len(behaviour_of(method, animals$keys, call), count),
    known = rep_len(as.integer(known), count)
  )
  list(method = if (is_named) method else without_animals(method), plan = plan)
}

without_animals <- function(method) {
  method[c("animals", "definitions")] <- NULL
  method
}

# Adds the `definitions` of the plan's animals to those that the method holds.
with_definitions <- function(method, plan, definitions) {
  is_new <- definitions$models$n_components > 0
  if (!is.null(method$definitions)) {
    is_new <- is_new & is.na(plan$known)
  }
  keep <- function(table, rows) if (all(rows)) table else lapply(table, `[`, rows)
  added <- list(
    models = keep(definitions$models, is_new), traits = keep(definitions$traits, is_new),
    components = keep(definitions$components, rep.int(is_new, definitions$models$n_components)),
    dynamics = definitions$dynamics
  )
  animals <- vctrs::vec_slice(plan$animals$keys, is_new)
  if (!is.null(method$definitions)) {
    added <- Map(function(old, new) Map(vctrs::vec_c, old, new), method$definitions, added)
    animals <- vctrs::vec_rbind(method$animals, animals)
  }
  method[c("animals", "definitions")] <- list(animals, added)
  method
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
  found <- level_count(method)
  if (level > found) {
    abort_boutwise(
      "{.arg level} is {level}, but the data show {found} level{?s}.", "argument", call
    )
  }
  chosen <- lengths(method$choices) > 0
  is_same <- all(vapply(method$choices[chosen], function(choice) choice$level == level, NA))
  method$choices[chosen] <- lapply(method$choices[chosen], replace, "level", method$level)
  # The animals were defined at the old level.
  if (is_same) method else without_animals(method)
}

# The position of each row's behaviour among those of a method, or 1 for all.
behaviour_of <- function(method, keys, call) {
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
  chosen <- lengths(method$choices) > 0
  animal <- method[["animal"]]
  c(
    unlist(Map(describe_choice, method$choices[chosen], openings(method)[chosen])),
    if (length(animal) > 0) {
      sprintf("A bout is defined once for each %s.", paste0("`", animal, "`", collapse = " and "))
    } else if (!is.null(animal)) {
      "All records are taken to be one animal's."
    }
  )
}

openings <- function(method) {
  named <- length(method$behaviours) > 0
  if (named) sprintf("For %s, the", record_labels(method$behaviours)) else "The"
}

describe_choice <- function(choice, opening) {
  c(paste(opening, "adaptive method chose", shapes_text(choice)), describe_levels(choice))
}

# The families of the guide at the level used. There are none if shapes come from histograms.
chosen_families <- function(choice) {
  guide <- choice[["guide"]]
  if (isTRUE(guide$traits$has_families[choice$level] == 1)) {
    level <- rep.int(seq_along(choice$boundary), guide$models$n_components)
    as.character(guide$components$family[level == choice$level])
  }
}

shapes_text <- function(choice) {
  families <- chosen_families(choice)
  if (is.null(families)) {
    return("shapes from each animal's own histogram")
  }
  is_refractory <- choice$guide$traits$is_refractory[[choice$level]] == 1
  paste0(paste(families, collapse = " + "), if (is_refractory) " after a refractory period")
}

describe_levels <- function(choice) {
  levels <- level_table(choice)
  sprintf(
    "  Level %d%s: the histogram divides near %s s, with %s%% of intervals beyond",
    levels$level, ifelse(levels$used, " (used)", ""), signif(levels$boundary, 2),
    signif(100 * levels$share_longer, 2)
  )
}
