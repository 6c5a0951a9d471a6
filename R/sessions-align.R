#' Follow each animal across sessions
#'
#' Tools for a long study in which animals leave at different times, such as Hoffman's (2015)
#' study of chronic exposure. They take a table with a row per session, such as [estimates()].
#'
#' * `align_sessions()` counts back from each animal's last session, so that a decline before
#'   death lines up across animals.
#' * `proportion_of_baseline()` divides each value by the animal's mean at baseline.
#' * `time_to_decline()` finds the start of the first `run` successive sessions below `threshold`.
#'   Sessions with a missing value are passed over: they neither extend a run nor break it.
#'
#' @param data A data frame, in any order.
#' @param session The column of session numbers, days or weeks.
#' @param value The numeric column to follow.
#' @param by The columns that identify an animal. A grouped data frame supplies them.
#' @param baseline Numbers: the values of `session` that make up the baseline. The default is each
#'   animal's first session.
#' @param threshold A number in the units of `value`. The default marks a decline of 25% in
#'   proportions of baseline, and is refused for values that aren't such proportions.
#' @param run A whole number: how many successive sessions make a decline persistent.
#' @param terminal `TRUE` to also count a shorter run that lasts until the animal's last session,
#'   as when it is removed soon after it declines.
#' @returns
#' * `align_sessions()`: `data` with `before_last`, which is 0 in each animal's last session, 1 in
#'   the session numbered one less, and so on.
#' * `proportion_of_baseline()`: `data` with `proportion`. It is `NA`, with a warning, for an animal
#'   whose baseline is missing or zero.
#' * `time_to_decline()`: a tibble with a row per animal, ready for
#'   `survival::Surv(time, declined)`. Without a decline, `time` is the last session with a value.
#' @seealso `vignette("hoffman-exposure")`
#' @examples
#' speeds <- exposure_sessions[c("mouse", "mercury", "week", "within_rate")]
#' align_sessions(speeds, week, by = mouse)
#'
#' speeds <- proportion_of_baseline(speeds, within_rate, week, by = mouse)
#' time_to_decline(speeds, proportion, week, by = c(mercury, mouse), threshold = 0.9, run = 2)
#' @export
align_sessions <- function(data, session, by = NULL) {
  animals <- animal_sessions(data, enquo(session), enquo(by), rlang::current_env())
  last <- per_animal(animals, rev(animals$in_order))
  data$before_last <- animals$session[last][animals$animal] - animals$session
  data
}

#' @rdname align_sessions
#' @export
proportion_of_baseline <- function(data, value, session, by = NULL, baseline = NULL) {
  call <- rlang::current_env()
  animals <- animal_sessions(data, enquo(session), enquo(by), call)
  check_one_row_per_session(animals, call)
  value <- numeric_column(data, enquo(value), "value", call)
  rows <- if (is.null(baseline)) {
    per_animal(animals, animals$in_order)
  } else {
    which(animals$session %in% check_numbers(baseline))
  }
  rows <- rows[!is.na(value[rows])]
  totals <- rowsum(cbind(value[rows], rep(1, length(rows))), animals$animal[rows], reorder = FALSE)
  reference <- rep(NA_real_, animals$count)
  reference[unique(animals$animal[rows])] <- totals[, 1] / totals[, 2]
  reference[reference == 0] <- NA
  warn_without_baseline(animals, intersect(which(is.na(reference)), animals$animal))
  data$proportion <- value / reference[animals$animal]
  data
}

#' @rdname align_sessions
#' @export
time_to_decline <- function(data, value, session, by = NULL, threshold = 0.75, run = 3,
                            terminal = FALSE) {
  call <- rlang::current_env()
  animals <- animal_sessions(data, enquo(session), enquo(by), call)
  check_one_row_per_session(animals, call)
  measure <- numeric_column(data, enquo(value), "value", call)
  rows <- animals$in_order[!is.na(measure[animals$in_order])]
  last <- per_animal(animals, rev(rows))

  vouched <- !missing(threshold) || select_column(data, enquo(value), "value", call) == "proportion"
  check_threshold(measure[rows], animals$animal[rows], check_number(threshold), vouched, call)
  low <- measure[rows] < threshold
  runs <- rle(2 * animals$animal[rows] + low)$lengths
  ends <- cumsum(runs)
  lasting <- runs >= check_number(run, min = 1, whole = TRUE) |
    check_flag(terminal) & rows[ends] %in% last
  onset <- per_animal(animals, rows[(ends - runs + 1)[lasting & low[ends]]])

  declined <- ifelse(is.na(last), NA, !is.na(onset))
  time <- animals$session[ifelse(is.na(onset), last, onset)]
  keyed_table(animals$keys, seq_len(animals$count), list(time = time, declined = declined))
}

# A threshold meant for proportions finds no decline in large raw values, and one at once in small
# ones. `value` is sorted by `animal` and session. Unless the caller has `vouched` for the
# threshold, the values must be proportions beyond doubt: each animal's first few must average 1.
check_threshold <- function(value, animal, threshold, vouched, call) {
  sizes <- tabulate(animal)
  sizes <- sizes[sizes > 0]
  first <- cumsum(sizes) - sizes + 1L
  moving <- first[value[first] != 0]
  if (length(moving) == 0) {
    return(invisible())
  }
  start <- stats::median(value[moving])
  out_of_reach <- start < threshold || (threshold <= 1 && start > 2 && min(value) >= threshold)
  if (vouched && !out_of_reach) {
    return(invisible())
  }
  total <- cumsum(value)
  mean_so_far <- (total - rep.int(total[first] - value[first], sizes)) / sequence(sizes)
  if (!all(animal[moving] %in% animal[abs(mean_so_far - 1) < 0.005])) {
    abort_boutwise(c(
      "{.arg threshold} is {threshold}, but {.arg value} starts near {signif(start, 3)} and doesn't
       look like a proportion of baseline.",
      i = "Divide by each animal's baseline with {.fn proportion_of_baseline}, or give a
           {.arg threshold} in the units of {.arg value}."
    ), "value", call)
  }
}

# Each row's animal and session, and the rows that have a session, sorted by both.
animal_sessions <- function(data, session, by, call) {
  check_data_frame(data, call = call)
  session <- numeric_column(data, session, "session", call)
  records <- records_by(data, by, call)
  animal <- record_of_rows(records)
  list(
    keys = records$keys, count = record_count(records), animal = animal, session = session,
    in_order = order(animal, session, na.last = NA, method = "radix")
  )
}

# The first of `rows` that belongs to each animal, or NA.
per_animal <- function(animals, rows) {
  rows[match(seq_len(animals$count), animals$animal[rows])]
}

check_one_row_per_session <- function(animals, call) {
  rows <- animals$in_order
  repeated <- which(diff(animals$animal[rows]) == 0 & diff(animals$session[rows]) == 0)
  if (length(repeated) > 0) {
    abort_boutwise(c(
      "Rows {rows[repeated[[1]] + 0:1]} are the same session of the same animal.",
      i = "Add the columns that tell them apart, such as the subject or method, to {.arg by}."
    ), "repeated_session", call)
  }
}

warn_without_baseline <- function(animals, without) {
  if (length(without) > 0) {
    warn_boutwise(c(
      "{length(without)} animal{?s} {?has/have} no baseline, so {.field proportion} is NA there.",
      i = "The first is {record_labels(vctrs::vec_slice(animals$keys, without[[1]]))}.",
      i = "Choose sessions with a value other than zero in {.arg baseline}."
    ), "no_baseline")
  }
}
