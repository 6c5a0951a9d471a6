# The ways in which a table can miscount its trials. Every function of trials uses these checks.
#
# `trials` is always a split of the table's rows, as from split_records(), with a record per trial.

# The columns that usually tell sessions apart, whether or not the call names them.
session_columns <- function(data) {
  names(data)[tolower(names(data)) %in% c("subject", "session")]
}

# ---- Trials that were cut short

# Whether each trial was observed for less than its `duration`, or not to its end if that is NA.
cut_short <- function(data, trials, duration) {
  first <- first_rows(trials)
  ended <- data[["trial_ended"]][first] %||% if (all(response_columns %in% names(data))) {
    data[["status"]][first] == "ok"
  }
  observed <- data[["trial_duration"]][first]
  is_open <- rep_len((ended %||% TRUE) %in% FALSE, length(first))
  if (is.null(observed)) {
    return(is_open)
  }
  observed <- as_lengths(observed, "trial_duration", NULL)
  # Markers are logged a tick or two from the moments that they mark, so 1% may be missing.
  (observed < 0.99 * duration | is_open & (is.na(duration) | observed <= duration)) %in% TRUE
}

first_rows <- function(records) {
  runs <- records$runs_before
  first <- records$run_start[runs[-length(runs)] + 1L]
  replace(first, diff(runs) == 0, NA)
}

inform_cut_short <- function(count) {
  if (count > 0) {
    inform_boutwise(
      "Left out {count} trial{?s} that {?was/were} cut off, or shorter than {.arg duration}.",
      "left_out"
    )
  }
}

# ---- Several trials under one number

# `arg` is the argument that tells trials apart. Those without a number aren't checked.
check_trials_apart <- function(data, time, trials, arg, call) {
  named <- setdiff(c(session_columns(data), "trial_duration"), names(trials$keys))
  for (name in intersect(named, names(data))) {
    row <- first_change_within(.subset2(data, name), trials)
    if (!is.na(row)) {
      abort_merged_trials(row, name, arg, call)
    }
  }
  # Times that often go backwards aren't in recorded order, so their order shows nothing.
  order <- rs_count_backwards(time, trials)
  if (order$backwards > 0 && order$backwards < order$steps / 3) {
    check_restarts(data, time, trials, arg, call)
  }
}

first_change_within <- function(column, trials) {
  rows <- c(rs_run_starts(list(column), vctrs::vec_size(column)), trials$run_start)
  rows <- sort(rows[rows <= vctrs::vec_size(column)], method = "radix")
  rows <- rows[vctrs::vec_detect_complete(vctrs::vec_slice(column, rows))]
  trial <- numbered_trial_of(rows, trials)
  values <- vctrs::vec_slice(column, rows)
  rows[which(!vctrs::vec_equal(values, vctrs::vec_slice(values, match(trial, trial))) & trial)[1]]
}

# The trial of each of `rows`; NA if it has no number.
numbered_trial_of <- function(rows, trials) {
  trial <- rep.int(seq_len(record_count(trials)), diff(trials$runs_before))
  in_table <- order(trials$run_start, method = "radix")
  trial <- trial[in_table][findInterval(rows, trials$run_start[in_table])]
  replace(trial, is.na(trials$keys[["trial"]] %||% logical(record_count(trials)))[trial], NA)
}

# Rows may be in any order. But if times run forwards except where a trial's number comes back or
# another column changes, the rows are in recorded order and the number was used again.
check_restarts <- function(data, time, trials, arg, call) {
  trial <- record_of_rows(trials)
  rows <- which(!is.na(time))
  rows <- rows[order(trial[rows], method = "radix")]
  steps <- which(diff(trial[rows]) == 0)
  from <- rows[steps]
  to <- rows[steps + 1L]
  back <- which(time[to] < time[from])
  explains <- function(column) {
    changes <- function(steps) !vctrs::vec_equal(column[from[steps]], column[to[steps]], TRUE)
    all(changes(back[[1]])) && all(changes(back)) && mean(changes(seq_along(to))) < 1 / 3
  }
  is_plain <- function(column) is.atomic(column) && is.null(dim(column))
  others <- Filter(is_plain, .subset(data, !names(data) %in% event_columns(data)))
  name <- names(others)[Position(explains, others)]
  if (!is.na(name) || explains(findInterval(seq_along(time), sort(trials$run_start)))) {
    abort_merged_trials(to[[back[[1]]]], name, arg, call)
  }
}

# `name` is a column that changes there, or NA.
abort_merged_trials <- function(row, name, arg, call) {
  abort_boutwise(c(
    "Row {row} seems to begin another trial with the same number.",
    x = if (is.na(name)) "Its time starts again." else "{.field {name}} changes there.",
    i = "If trials are numbered afresh for each subject or session, name those columns too:
         {.code {arg} = c(subject, session, trial)}.",
    i = "If the same rows were entered twice, remove the copies.",
    i = if (is.na(name) || !tolower(name) %in% c("subject", "session", "trial_duration")) {
      "If it is all one trial, sort its rows by time."
    }
  ), "merged_trials", call)
}

# ---- The same rows twice

check_entered_once <- function(values, records, arg, call) {
  record <- rs_first_repeated(values, records)
  if (!is.na(record)) {
    abort_repeated_rows(records, record, arg, call)
  }
}

abort_repeated_rows <- function(records, record, arg, call) {
  label <- record_labels(vctrs::vec_slice(records$keys, record)) # nolint: object_usage_linter.
  abort_boutwise(c(
    "Every {.arg {arg}} occurs twice or more in {label}.",
    i = "A file may have been read twice, or a join may have copied rows. Remove the copies."
  ), "repeated_rows", call)
}

# ---- Times from the start of the session

# `values` are the times of responses, the latencies or the IRTs' onsets. `trial_columns` tell the
# trials apart; the last counts them within a session, unless one is named "trial".
check_trial_clock <- function(data, values, trial_columns, arg, call) {
  rows <- first_known(values)
  observed <- data[["trial_duration"]][rows]
  is_wrong <- if (is.numeric(observed) && !all(is.na(observed))) {
    mean(values[rows] > 1.01 * observed, na.rm = TRUE) > 0.25
  } else {
    length(trial_columns) > 0 &&
      trials_follow(values[rows], vctrs::vec_slice(new_table(.subset(data, trial_columns)), rows))
  }
  if (is_wrong) {
    abort_session_time("{.arg {arg}} runs on from one trial to the next.", call)
  }
}

# A column means the same thing throughout, so its first rows show what that is.
first_known <- function(values) {
  which(!is.na(utils::head(values, 5000)))
}

# Whether nearly every trial's values all come after those of the trial before.
trials_follow <- function(values, keys) {
  trial <- vctrs::vec_group_id(keys)
  first <- !duplicated(trial)
  counter <- match("trial", names(keys), nomatch = length(keys))
  session <- vctrs::vec_group_id(new_table(.subset(keys, -counter), nrow(keys)))[first]
  later <- which(diff(session) == 0) + 1L
  # With fewer trials or values than these, they could rise from trial to trial by chance.
  if (length(later) < 2 || length(values) < 12) {
    return(FALSE)
  }
  sorted <- values[order(trial, values, method = "radix")]
  last <- cumsum(tabulate(trial))[later - 1L]
  mean(sorted[last + 1L] > sorted[last]) >= 0.8
}

abort_session_time <- function(problem, call, env = parent.frame()) {
  abort_boutwise(c(
    problem,
    i = "Count seconds from each trial's start, as {.field trial_time} of {.fn mark_trials} and the
         columns of {.fn fi_trials} do."
  ), "value", call, env)
}

# The checks for a column of latencies or IRTs. `clock` is the column that counts from the trial's
# start, named by its argument.
check_waits <- function(data, waits, clock, records, arg, call) {
  sessions <- union(names(records$keys), session_columns(data))
  if (length(sessions) > length(records$keys)) {
    records <- split_records(data, sessions)
  }
  check_entered_once(waits, records, arg, call)
  trials <- if ("trial" %in% names(data)) union(sessions, "trial")
  check_trial_clock(data, clock[[1]], trials, names(clock), call)
}

# A table with a row per response may give the trial's latency in each of them.
check_one_latency <- function(trial, latency, call) {
  rows <- first_known(latency)
  if (!is.atomic(trial) || length(unique(trial[rows])) < 2) {
    return()
  }
  runs <- vctrs::vec_identify_runs(new_table(list(trial = trial[rows], latency = latency[rows])))
  trials <- vctrs::vec_identify_runs(trial[rows])
  if (max(runs) == max(trials) && length(rows) >= 2 * max(runs) && max(runs) > 2) {
    abort_boutwise(c(
      "Each trial's {.arg latency} is given in several rows, so it would count several times.",
      i = "Keep one row per trial, or put {.code NA} in the others."
    ), "repeated_rows", call)
  }
}
