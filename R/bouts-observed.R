# Which time a record covers, and the gaps in it that aren't pauses.

# The columns `elapsed`, `durations` and `idle` of the Rust `Rows`, for a table with marked trials.
marked_windows <- function(data, table) {
  windows <- list(
    elapsed = as_lengths(.subset2(data, "trial_time"), "trial_time", NULL),
    durations = as_lengths(.subset2(data, "trial_duration"), "trial_duration", NULL),
    idle = if (has_one_event_kind(data)) .subset2(data, "trial_idle")
  )
  within_records(windows, .subset2(data, "trial"), table)
}

# Where each trial has its own clock, as in a Davis rig, a record may pool the trials of several
# sessions. Their numbers start again, so the session is needed to tell them apart.
trials_across_sessions <- function(data, table, by) {
  pooled <- c("subject", "session")
  pooled <- pooled[pooled %in% names(data) & !pooled %in% by]
  if (is.null(table$trials) || length(pooled) == 0 || !identical(table$values, table$elapsed)) {
    return(table$trials)
  }
  if ("subject" %in% pooled) {
    subjects <- record_count(split_records(data, c(by, "subject")))
    if (subjects > record_count(table$records)) {
      inform_boutwise("Pooled several subjects, as {.arg by} has no {.field subject}.", "pooled")
    }
  }
  trials <- vctrs::vec_group_id(new_table(c(.subset(data, pooled), list(trial = table$trials))))
  replace(as.vector(trials), is.na(table$trials), NA)
}

# A table that still has other events also has its trials without a response.
has_one_event_kind <- function(data) {
  kinds <- .subset(data, event_columns(data))
  length(kinds) == 0 || length(rs_run_starts(kinds, nrow(data))) == 1
}

# Where `by` cuts a trial into consecutive records, such as time bins, each keeps only its own part.
within_records <- function(windows, trial, table) {
  records <- table$records
  if (length(records$run_start) < 2) {
    return(windows)
  }
  in_table <- order(records$run_start)
  first <- records$run_start[in_table]
  last <- first + records$run_size[in_table] - 1L
  time <- table$values
  opens <- function(rows) time[rows] - windows$elapsed[rows]
  after <- first[-1]
  continues <- trial[after] == trial[after - 1L] & time[after] >= time[after - 1L] &
    abs(opens(after) - opens(after - 1L)) < 1e-3 &
    windows$durations[after] == windows$durations[after - 1L]
  continues <- continues %in% TRUE
  # One animal's trial can end by chance where another's goes on, but not that often.
  if (sum(continues) <= length(after) / 4) {
    return(windows)
  }
  # Records that take turns within a trial, such as two levers, both cover all of it.
  record <- rep.int(seq_len(record_count(records)), diff(records$runs_before))[in_table]
  later <- order(record)
  returns <- diff(record[later]) == 0 &
    trial[first[later[-1]]] == trial[last[later[-length(later)]]]
  if (any(returns, na.rm = TRUE)) {
    return(windows)
  }
  run <- rep.int(seq_along(first), last - first + 1L)
  edge <- ifelse(continues, time[after], NA)
  from <- ifelse(trial == trial[first][run], c(NA, edge)[run], NA)
  to <- ifelse(trial == trial[last][run], c(edge, NA)[run], NA)
  start <- opens(seq_along(time))
  to <- pmin(start + windows$durations, to, na.rm = TRUE)
  from <- pmax(start, from, na.rm = TRUE)
  list(elapsed = time - from, durations = to - from)
}

# The columns of the Rust `Rows` for the argument `observed`. Events outside it get no trial.
stated_windows <- function(data, quo, table, call) {
  ends <- observed_ends(data, quo, call)
  rows <- length(table$values)
  start <- as_seconds(ends[[1]], "observed", call)
  durations <- as_seconds(ends[[2]], "observed", call) - start
  if (any(durations < 0, na.rm = TRUE)) {
    abort_boutwise(c(
      "{.arg observed} ends before it begins in row {which.max(durations < 0)}.",
      i = "Give the times at which observation began and ended, on the clock of {.arg time}."
    ), "value", call)
  }
  elapsed <- table$values - start
  durations <- rep_len(durations, rows)
  unknown <- is.na(durations) & !is.na(table$values) & !is.na(table$trials %||% 1L)
  if (any(unknown)) {
    abort_boutwise(c(
      "{.arg observed} must have no missing start or end, but has for row {which.max(unknown)}.",
      i = "Fill it in, or leave out the events that weren't in a period of observation."
    ), "value", call)
  }
  periods <- list(trial = table$trials %||% 1L, start = start)
  trials <- as.vector(vctrs::vec_group_id(new_table(lapply(periods, rep_len, rows), rows)))
  outside <- elapsed < 0 | elapsed > durations
  if (rows > 0 && isTRUE(all(outside[!is.na(elapsed)])) && !all(is.na(elapsed))) {
    abort_boutwise(c(
      "No event falls within {.arg observed}.",
      i = "Give the times at which observation began and ended, on the clock of {.arg time}."
    ), "value", call)
  }
  trials[outside %in% TRUE | is.na(periods$trial)] <- NA
  list(elapsed = elapsed, durations = durations, trials = trials)
}

# `observed` as a list of its start and its end, each a column or one value.
observed_ends <- function(data, quo, call) {
  expr <- rlang::quo_get_expr(quo)
  parts <- if (rlang::is_call(expr, "c", n = 2)) as.list(expr)[-1] else list(expr)
  evaluate <- function(part) {
    rlang::try_fetch(
      rlang::eval_tidy(part, data, rlang::quo_get_env(quo)),
      error = function(cause) NULL
    )
  }
  ends <- lapply(parts, evaluate)
  if (length(ends) == 1 && length(ends[[1]]) == 2) {
    ends <- list(ends[[1]][1], ends[[1]][2])
  }
  is_name <- function(end) rlang::is_string(end) && end %in% names(data)
  ends <- lapply(ends, function(end) if (is_name(end)) .subset2(data, end) else end)
  if (length(ends) != 2 || !all(lengths(ends) %in% c(1, nrow(data)))) {
    abort_boutwise(c(
      "{.arg observed} must be two columns or two times: when observation began and ended.",
      i = "For a session of an hour, use {.code observed = c(0, 3600)}."
    ), "argument", call)
  }
  ends
}

# Stops if a record holds a gap that it doesn't cover, which would pass for a pause.
check_covered <- function(table, session_gap, call) {
  stated <- "If the animal was observed throughout, say so with {.code trial = NULL}."
  keys <- table$records$keys
  gap <- NULL
  # Turns come first, because regular ones would also pass for sessions.
  kinds <- if (nrow(keys) > 1) column_kinds(names(keys))
  for (name in names(keys)[kinds %in% c("condition", "unknown")]) {
    siblings <- split_records(keys, setdiff(names(keys), name))
    # Phases and components are few, and animals that share a table are many.
    if (max(0, tabulate(record_of_rows(siblings))) %in% 2:8) {
      gap <- run_batch("Checking times", function(batch) {
        rs_gap_filled_by_sibling(table, siblings, batch)
      })
    }
    if (length(gap) > 0) {
      abort_boutwise(c(
        "The values of {.field {name}} take turns, so one's time would count as a pause of another:
         {gap_text(gap$seconds)} before row {gap$row}.",
        i = "Number the turns, as with {.code turn = vctrs::vec_identify_runs({name})}, and pass
             {.code trial = turn}. Give their starts and ends as {.arg observed} if you know them.",
        i = "Or fit without {.field {name}}, and split by it in {.fn summarise_bouts}.", i = stated
      ), "unobserved", call)
    }
  }
  if (length(session_gap) > 0) {
    abort_boutwise(c(
      "A record seems to hold several sessions or trials: nothing happens for
       {gap_text(session_gap$seconds)} before row {session_gap$row}. That would count as a pause.",
      i = "Add the session or day to {.arg by}, or pool sessions with {.code trial = session}.",
      i = "For trials, use {.fn mark_trials} or {.arg observed}.", i = stated
    ), "unobserved", call)
  }
}

gap_text <- function(seconds) {
  if (seconds < 7200) paste(signif(seconds, 3), "s") else paste(signif(seconds / 3600, 3), "h")
}
