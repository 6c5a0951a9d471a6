# Finding the columns that a call names, and reading them as numbers.

# The names that a tidyselect expression picks; none if it is missing or NULL.
select_columns <- function(data, quo, arg, call) {
  if (rlang::quo_is_missing(quo) || rlang::quo_is_null(quo)) {
    return(character())
  }
  # tidyselect takes longer than a small fit, so plain names skip it.
  plain <- plain_names(rlang::quo_get_expr(quo))
  if (!is.null(plain) && all(plain %in% names(data))) {
    return(unique(plain))
  }
  rlang::try_fetch(
    names(rlang::with_options(
      tidyselect::eval_select(quo, data, allow_rename = FALSE, error_call = NULL),
      # A variable that holds column names is an ordinary way to call a fit from a function.
      lifecycle_verbosity = "quiet"
    )),
    error = function(cause) {
      cli::cli_abort(
        c("{.arg {arg}} must name columns of the data.", i = "It has {.field {names(data)}}."),
        class = condition_classes("error", "column"), parent = cause, call = call
      )
    }
  )
}

plain_names <- function(expr) {
  parts <- if (is.call(expr) && identical(expr[[1]], quote(c))) as.list(expr)[-1] else list(expr)
  if (all(vapply(parts, function(part) is.name(part) || is.character(part), NA))) {
    unlist(lapply(parts, as.character), use.names = FALSE)
  }
}

# One column's name, or NULL if the argument is optional and wasn't given.
select_column <- function(data, quo, arg, call, required = TRUE) {
  name <- select_columns(data, quo, arg, call)
  if (length(name) > 1 || (required && length(name) == 0)) {
    abort_boutwise("{.arg {arg}} must name one column, not {length(name)}.", "column", call)
  }
  if (length(name) == 1) name
}

# The values of the one column that `quo` names, which can't be a list or a matrix.
plain_column <- function(data, quo, arg, call) {
  x <- .subset2(data, select_column(data, quo, arg, call))
  if (rlang::is_bare_list(x) || is.data.frame(x) || length(x) != nrow(data)) {
    abort_boutwise("{.arg {arg}} must be a plain column.", "column", call)
  }
  x
}

# The columns that an argument names, or else the numbers that it evaluates to: a list of `count`
# vectors, which has names if they are columns. NULL if an optional argument wasn't given.
columns_or_values <- function(data, quo, arg, call, count = 1, required = TRUE) {
  named <- plain_names(rlang::quo_get_expr(quo))
  values <- if (!rlang::quo_is_missing(quo) && (is.null(named) || !all(named %in% names(data)))) {
    unusable <- function(cause) NULL
    rlang::try_fetch(rlang::eval_tidy(quo, data), error = unusable, warning = unusable)
  }
  are_values <- is.numeric(values) || inherits(values, "difftime")
  found <- if (are_values) unname(values) else .subset(data, select_columns(data, quo, arg, call))
  if (length(found) != count && (required || length(found) > 0)) {
    abort_boutwise(
      "{.arg {arg}} must be {count} column{?s} or number{?s}, not {length(found)}.", "column", call
    )
  }
  if (length(found) > 0) if (are_values) vctrs::vec_chop(found) else found
}

# Lengths of time in seconds, which are above 0 unless `allow_zero`. NA stays.
read_durations <- function(x, arg, call, allow_zero = FALSE) {
  x <- as_lengths(x, arg, call)
  rule <- if (allow_zero) "at least 0" else "above 0"
  bad <- if (allow_zero) x < 0 else x <= 0
  check_rows(x, bad, rule, arg, call, hint = "Use {.code NA} for a missing time.")
}

# Like as_seconds(), for lengths of time, which a date-time is not.
as_lengths <- function(x, arg, call) {
  if (inherits(x, "POSIXt")) {
    abort_argument(x, "numbers of seconds or difftimes", arg, call)
  }
  as_seconds(x, arg, call)
}

# Times or durations as plain doubles in seconds. NA stays; text and infinities are errors.
as_seconds <- function(x, arg, call) {
  if (inherits(x, "difftime")) {
    x <- as.double(x, units = "secs")
  } else if (inherits(x, "POSIXt")) {
    x <- as.double(as.POSIXct(x))
  } else if (is.character(x) || is.factor(x)) {
    abort_text_times(as.character(x), arg, call)
  } else if (NCOL(x) > 1) {
    abort_argument(x, "a single column of times", arg, call)
  } else if (!is.numeric(x) && !(is.logical(x) && all(is.na(x)))) {
    abort_argument(x, "numbers of seconds, date-times or difftimes", arg, call)
  }
  check_finite(as.double(x), arg, call, "infinite_time")
}

check_finite <- function(x, arg, call, class) {
  bad <- if (rs_any_infinite(x)) is.infinite(x)
  check_rows(x, bad, "finite", arg, call, "Use {.code NA} for a missing value.", class)
}

abort_text_times <- function(x, arg, call) {
  unreadable <- which(!is.na(x) & is.na(suppressWarnings(as.double(x))))
  row <- c(unreadable, which(!is.na(x)), 1L)[[1]]
  remedy <- if (grepl("^\\s*-?[0-9.]+,[0-9]+\\s*$", x[row])) {
    "For decimal commas, read the file with {.fn read.csv2} or {.fn readr::read_csv2}."
  } else if (grepl("[0-9][:/-][0-9]", x[row])) {
    "Convert dates and clock times with {.code as.POSIXct(x, format = , tz = )}."
  } else {
    "Correct any entry that isn't a number, then convert the column with {.fn as.numeric}."
  }
  abort_boutwise(
    c("{.arg {arg}} must hold times, but row {row} is the text {.val {x[row]}}.", i = remedy),
    "text_time", call
  )
}

# The values of the one numeric column that `quo` names. NA stays; infinities are errors.
numeric_column <- function(data, quo, arg, call) {
  x <- plain_column(data, quo, arg, call)
  if (!is.numeric(x) && !is.logical(x)) {
    abort_argument(x, "a column of numbers", arg, call)
  }
  check_finite(as.double(x), arg, call, "argument")
}
