#' Read MED-PC data files
#'
#' Reads annotated and stripped MED-PC files into a table with one row per session. Pass the
#' result to [medpc_events()] to turn its arrays into times of events.
#'
#' @section Other files and copies:
#' Files are recognised by their contents, whatever their names. Notes, spreadsheets and programs
#' are skipped and listed in a message.
#'
#' A session that is found twice is kept once. That includes a backup saved part-way through,
#' which gives way to the complete session. To count as one, two sessions must have the same
#' subject, box, program and start, and the events of one must continue those of the other.
#'
#' @section Damaged files:
#' Lost lines, a line or a header that is cut off, and text in place of a number are errors that
#' name the file and the line. Lines are counted by their line feeds.
#'
#' An annotated file doesn't state how long its arrays are, so the loss of an array's last rows
#' leaves no trace in it. You get a warning if a file lacks its final line end, or if a session
#' stops before variables that other sessions of its program have.
#'
#' @section Limits:
#' A file may have 500 MB, and an array 10 million values.
#'
#' @param path Paths of files or folders, as a character vector.
#' @param date_order The order of month, day and year in the headers: `"mdy"`, `"dmy"` or `"ymd"`.
#'   A date that starts with a four-digit year is always read as `"ymd"`.
#' @param tz The time zone of the lab's clock, as a string.
#' @param encoding The files' encoding, as a string such as `"UTF-8"` or `"shift_jis"`. A
#'   byte-order mark overrides it.
#' @param recursive `TRUE` to read the folders inside a folder too.
#' @param damaged `"stop"` makes a damaged session an error. `"skip"` leaves it out with a warning
#'   and reads the rest.
#' @returns A tibble with one row per session, in the order of the files:
#'
#' * `subject`, `experiment`, `group`, `box`, `program` and `comment`: text as written, or `NA`.
#' * `session`: 1 for the subject's earliest session among those read, 2 for the next, and so on.
#'   Sessions without a date come last, in the order of the files.
#' * `file`: the file's path.
#' * `start` and `end`: date-times.
#' * `variables`: for each session, a named list of numeric vectors with every value as written,
#'   padding included. MED-PC's `C(0)` is `variables[[i]]$C[1]`.
#' @family MED-PC functions
#' @export
#' @examples
#' sessions <- read_medpc(boutwise_example())
#' sessions
#' head(sessions$variables[[1]]$C)
read_medpc <- function(path, date_order = "mdy", tz = "UTC", encoding = "windows-1252",
                       recursive = TRUE, damaged = "stop") {
  call <- environment()
  check_choice(date_order, c("mdy", "dmy", "ymd"))
  check_time_zone(tz)
  check_flag(recursive)
  check_choice(damaged, c("stop", "skip"))
  if (!rs_is_encoding(enc2utf8(check_string(encoding)))) {
    abort_argument(encoding, "an encoding such as \"windows-1252\" or \"UTF-8\"", "encoding", call)
  }

  paths <- list_files(path, recursive, call)
  bytes <- sum(file.size(paths), na.rm = TRUE)
  read <- run_batch("Reading files", function(batch) {
    rs_read_medpc(lapply(path.expand(paths), charToRaw), encoding, bytes, batch)
  })
  files <- printable(paths)
  report_files(read, files, damaged, call)

  header <- read$header
  file <- files[read$file]
  times <- session_times(header, file, date_order, tz, call)
  sessions <- new_table(list(
    subject = header$Subject, session = integer(length(file)), file = file,
    experiment = header$Experiment, group = header$Group, box = header$Box,
    start = times$start, end = times$end, program = header$MSN, comment = read$comment,
    variables = read$variables
  ))
  sessions <- drop_copies(sessions, header)
  sessions$session <- number_sessions(sessions)
  report_shared_starts(sessions)
  report_missing_variables(sessions)
  sessions
}

check_time_zone <- function(tz, call = caller_env()) {
  if (!check_string(tz, call = call) %in% c("UTC", "") && !tz %in% OlsonNames()) {
    abort_argument(tz, "one of the time zones in OlsonNames()", "tz", call)
  }
}

list_files <- function(path, recursive, call) {
  if (!is.character(path) || length(path) == 0 || anyNA(path)) {
    abort_argument(path, "the paths of files or folders", "path", call)
  }
  absent <- printable(path[!file.exists(path)])
  if (length(absent) > 0) {
    abort_boutwise(c(
      "Can't find {.file {absent}}, which {.arg path} names.",
      i = "The working directory is {.file {getwd()}}."
    ), "no_file", call)
  }
  # enc2native() would rewrite the bytes of a name that is not valid text.
  marked <- Encoding(path) != "unknown"
  path[marked] <- enc2native(path[marked])
  files <- as.list(unname(path))
  is_folder <- dir.exists(path)
  files[is_folder] <- lapply(path[is_folder], function(folder) {
    folder <- sub("(.)/+$", "\\1", folder, useBytes = TRUE)
    found <- list.files(folder, full.names = TRUE, recursive = recursive)
    found[order(printable(found), method = "radix")]
  })
  unique(unlist(files))
}

# Names copied from another system may hold bytes that aren't text here.
printable <- function(paths) {
  invalid <- !validUTF8(paths)
  paths[invalid] <- iconv(enc2utf8(paths[invalid]), "UTF-8", "UTF-8", sub = "byte")
  Encoding(paths) <- "UTF-8"
  paths
}

report_files <- function(read, files, damaged, call) {
  faults <- read$faults
  if (length(faults$file) > 0) {
    where <- ifelse(is.na(faults$line), "", paste0(", line ", faults$line))
    problems <- as_bullets(paste0(files[faults$file], where, ": ", faults$text, "."), "x")
    if (damaged == "stop" || length(read$file) == 0) {
      abort_boutwise(c(
        "Can't read {length(unique(faults$file))} file{?s}.", problems,
        i = "Restore or correct the data, or read the rest with {.code damaged = \"skip\"}."
      ), "damaged_file", call)
    }
    warn_boutwise(c("Left out data that can't be read.", problems), "damaged_file")
  }
  foreign <- as_bullets(files[read$foreign], most = 20)
  if (length(read$file) == 0) {
    abort_boutwise(c(
      "{.arg path} holds no MED-PC data.", foreign,
      i = "Give the annotated or stripped text files that MED-PC wrote."
    ), "no_sessions", call)
  }
  if (length(foreign) > 0) {
    inform_boutwise(
      c("Skipped {length(read$foreign)} file{?s} without MED-PC data:", foreign), "skipped_files"
    )
  }
  if (length(read$open$file) > 0) {
    warn_boutwise(c(
      "{length(read$open$file)} file{?s} may be cut off, as the last line has no line end:",
      as_bullets(paste0(files[read$open$file], ", line ", read$open$line))
    ), "possibly_cut")
  }
}
