# Signs that medpc_events() was given the wrong unit, coding or codes.

check_decoding <- function(decoded, sessions, arrays, scheme, call) {
  active <- decoded$total > 0
  remedy <- "Check {.arg array} and {.arg coding}"
  if (!scheme$relative) {
    remedy <- paste0(remedy, "; for times since the previous event, set {.code relative = TRUE}")
  }
  backwards <- decoded$backwards > 0
  if (any(backwards)) {
    message <- c(
      "Times go backwards in {sum(backwards)} of {sum(active)} session{?s}:",
      as_bullets(session_labels(sessions, backwards)), i = paste0(remedy, "."), i = skip_checks
    )
    # A fault in most sessions lies in the call, and a fault in a few lies in those sessions.
    if (sum(backwards) > sum(active) / 2) {
      abort_boutwise(message, "backwards", call)
    }
    warn_boutwise(message, "backwards")
  }
  check_unit(decoded, sessions, scheme$unit, call)
  check_decimals(decoded, arrays, scheme)
  is_scalar <- vapply(arrays, function(values) length(values) > 1 && all(lengths(values) == 1), NA)
  if (any(is_scalar)) {
    warn_boutwise(c(
      "{.val {names(arrays)[is_scalar]}} {?has/have} one value in every session, like a counter.",
      i = "Check that {.arg array} names an array of events."
    ), "scalar")
  }
}

skip_checks <- "If the data really are so, set {.code check = FALSE}."

# Compares each session's last event with the length in its header.
check_unit <- function(decoded, sessions, unit, call) {
  length <- session_seconds(sessions)
  timed <- decoded$total > 0 & !is.na(length) & length > 0
  spans <- function(rows) {
    as_bullets(sprintf(
      "%s lasted %.0f s, and its last event is at %.0f s",
      session_labels(sessions, rows), length[rows], decoded$latest[rows]
    ))
  }
  late <- timed & decoded$latest > 1.5 * length + 60
  if (any(late)) {
    abort_boutwise(c(
      "Events run far past the end in {sum(late)} of {sum(timed)} session{?s}:", spans(late),
      i = "Check {.arg unit}, {.arg coding} and {.arg relative}, or set {.code from_first = TRUE}.",
      i = "Decode the sessions of each {.field program} on their own.", i = skip_checks
    ), "unit", call)
  }
  # A few early events may be all that an animal did.
  if (sum(decoded$total[timed]) < 50) {
    return()
  }
  filled <- decoded$latest / length
  busy <- timed & decoded$total >= 50
  likely <- if (max(filled[timed]) < 1 / 4) unit_that_fills(filled[busy], unit)
  if (length(likely) > 0 || max(filled[timed]) < 1 / 8) {
    message <- c(
      "All events fall early in their sessions.", spans(timed),
      i = "Check {.arg unit}, which is the seconds in one unit of the array.",
      i = if (length(likely) > 0) "With {.code unit = {likely}} they would fill the sessions.",
      i = skip_checks
    )
    # One animal may stop early, but several don't all stop just where another clock would end.
    if (length(likely) > 0 && sum(busy) >= 3) {
      abort_boutwise(message, "unit", call)
    }
    warn_boutwise(message, "unit")
  }
}

# The usual unit, if any, with which most sessions' last events would come just before their ends.
unit_that_fills <- function(filled, unit) {
  fills <- function(other) {
    share <- filled * other / unit
    any(share > 0.8) && mean(share > 0.8) >= 0.75 && all(share < 1.05)
  }
  Find(fills, c(0.001, 0.002, 0.01, 0.1, 1, 60))
}

session_seconds <- function(sessions) {
  if (inherits(sessions[["start"]], "POSIXct") && inherits(sessions[["end"]], "POSIXct")) {
    as.double(sessions$end) - as.double(sessions$start)
  } else {
    rep(NA_real_, nrow(sessions))
  }
}

check_decimals <- function(decoded, arrays, scheme) {
  if (scheme$coding == "time.code" && any(decoded$code_count > 80)) {
    warn_boutwise(c(
      "One session has {max(decoded$code_count)} different codes.",
      i = "If the decimals are part of the times, set {.code coding = \"time\"}."
    ), "coding")
  }
  if (scheme$coding == "time" && scheme$unit < 1) {
    ticks <- unlist(lapply(arrays[[1]], utils::head, 20))
    fractional <- ticks[ticks > 0 & ticks != round(ticks)]
    if (length(fractional) > 0) {
      warn_boutwise(c(
        "The array has decimals, as in {fractional[[1]]}, but clock ticks are whole numbers.",
        i = "For codes, set {.code coding = \"time.code\"}; for seconds, set {.code unit = 1}."
      ), "coding")
    }
  }
}

report_absent_events <- function(decoded, sessions, codes, coding) {
  found <- unique(decoded$codes_found)
  unseen <- codes[!codes %in% found]
  if (coding != "time" && length(unseen) > 0 && length(found) > 0) {
    warn_boutwise(c(
      "No session has the code{?s} {paste(names(unseen), '=', unseen)}.",
      i = "The codes that occur are {names(name_codes(sort(found), coding))}."
    ), "unseen_code")
  }
  report_empty_sessions(decoded, sessions)

  event <- names(codes)[match(decoded$codes_found, codes)]
  session <- rep.int(seq_len(nrow(sessions)), decoded$code_count)
  with_events <- unique(session[!is.na(event)])
  not_warned_of <- unique(names(codes)[coding == "time" | codes %in% found])
  lines <- lapply(not_warned_of, function(name) {
    lacking <- setdiff(with_events, session[event %in% name])
    if (length(lacking) > 0) {
      first <- session_labels(sessions, lacking[[1]])
      more <- if (length(lacking) > 1) paste(" and", length(lacking) - 1, "more")
      paste0("no \"", name, "\" in ", first, more)
    }
  })
  if (any(lengths(lines) > 0)) {
    inform_boutwise(c(
      "Some sessions lack an event:", as_bullets(unlist(lines), most = 20),
      i = "Filtering by {.field event} would lose them; {.code fit_bouts(event = )} keeps them."
    ), "absent_event")
  }
}

report_empty_sessions <- function(decoded, sessions) {
  empty <- decoded$kept == 0
  if (any(empty)) {
    inform_boutwise(c(
      "{sum(empty)} session{?s} {?has/have} no events, and keep{?s/} a row with a missing time:",
      as_bullets(session_labels(sessions, empty))
    ), "empty_session")
  }
}
