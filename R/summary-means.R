#' Means and standard errors of groups
#'
#' `group_means()` averages within each subject and then across subjects, so that every animal
#' counts once however many sessions or trials it has. `plot_means()` draws those means with one
#' standard error either way. They take any table: bout summaries, peak curves from
#' [count_events()], or the choices of a psychometric curve.
#'
#' Missing values are left out, as are periods in which nothing was observed. The standard error is
#' that between subjects, so it can hide a consistent change within them; test that with a model.
#'
#' @param data A data frame.
#' @param y The column to average, of numbers or logicals, or an expression such as `60 * rate`.
#' @param by Columns (tidyselect) that define the groups.
#' @param subject Columns (tidyselect) that identify an animal. `NULL` if each row is one.
#' @param x The column for the horizontal axis. Text and factors give points, with each subject's
#'   mean behind them. Numbers and times give lines.
#' @param colour,panel Optional columns whose values get a colour or a panel each.
#' @returns `group_means()`: a tibble with the `by` columns, `mean`, `se` and `n` (subjects).
#'   `plot_means()`: a ggplot object, whose `data` is that table.
#' @family tables and figures for a paper
#' @examples
#' codes <- c(press = 0.1, end = 0.3)
#' events <- medpc_events(read_medpc(boutwise_example()), "C", "time.code", 0.01, codes)
#' rates <- count_events(events, time, c(group, subject, session), "press", every = 270)
#' group_means(rates, rate, by = group, subject = subject)
#' plot_means(rates, group, rate, subject = subject)
#' plot_means(rates, start, 60 * rate, subject = subject, colour = group)
#' @export
group_means <- function(data, y, subject, by = NULL) {
  call <- rlang::current_env()
  check_supplied(call)
  check_data_frame(data)
  by <- select_by(data, enquo(by), call)
  check_not_pooled(data, by, call)
  mean_of_subjects(subject_means(data, enquo(y), enquo(subject), by, call), by, call)
}

# The `by` and `subject` columns, and each subject's `mean` in each group.
subject_means <- function(data, y, subject, by, call) {
  data <- as_plain_table(data)
  subject <- select_columns(data, subject, "subject", call)
  is_name <- !is.null(plain_names(rlang::quo_get_expr(y)))
  values <- if (is_name) plain_column(data, y, "y", call) else rlang::eval_tidy(y, data)
  if (!(is.numeric(values) || is.logical(values)) || length(values) != nrow(data)) {
    abort_argument(values, "a column of numbers", "y", call)
  }
  values <- check_finite(as.double(values), "y", call, "argument")
  values[is_unobserved_period(data)] <- NA
  if (length(subject) == 0) {
    return(keyed_table(data[by], seq_along(values), list(mean = values), call))
  }
  units <- split_records(data, union(by, subject))
  means <- rs_record_means(values, units)$mean
  keyed_table(units$keys, seq_along(means), list(mean = means), call)
}

# Their counts of 0 say nothing of the animal, unlike those of a record without events.
is_unobserved_period <- function(data) {
  period <- data[["lag"]] %||% data[["start"]]
  if (is.null(period) || !all(c("observed", "n_events") %in% names(data))) {
    return(integer())
  }
  which(data$observed == 0 & data$n_events == 0 & !is.na(period))
}

mean_of_subjects <- function(subjects, by, call) {
  groups <- split_records(subjects, by)
  group <- record_of_rows(groups)
  centre <- rs_record_means(subjects$mean, groups)
  spread <- rs_record_means((subjects$mean - centre$mean[group])^2, groups)
  keyed_table(groups$keys, seq_along(centre$n), list(
    mean = centre$mean, se = sqrt(rate_of(spread$mean, centre$n - 1)), n = centre$n
  ), call)
}

#' @rdname group_means
#' @export
plot_means <- function(data, x, y, subject, colour = NULL, panel = NULL) {
  call <- rlang::current_env()
  check_supplied(call)
  check_data_frame(data)
  x <- select_column(data, enquo(x), "x", call)
  colour <- select_column(data, enquo(colour), "colour", call, required = FALSE)
  panel <- select_columns(data, enquo(panel), "panel", call)
  by <- unique(c(panel, colour, x))
  check_not_pooled(data, by, call)
  subjects <- subject_means(data, enquo(y), enquo(subject), by, call)
  subjects <- subjects[!is.na(subjects$mean) & !is.na(subjects[[x]]), ]
  if (nrow(subjects) == 0) {
    abort_boutwise("There are no values to plot.", "empty", call)
  }
  means <- mean_of_subjects(subjects, by, call)
  shade <- if (is.null(colour)) "" else rlang::expr(factor(.data[[!!colour]]))
  y <- rlang::as_label(plain_names(rlang::quo_get_expr(enquo(y))) %||% enquo(y))
  y <- gsub("^\"|\"$", "", y)
  is_line <- is.numeric(unclass(means[[x]])) && !is.factor(means[[x]])
  ggplot2::ggplot(means, ggplot2::aes(.data[[x]], .data$mean, colour = !!shade, fill = !!shade)) +
    (if (is_line) mean_lines(means, x, setdiff(by, x)) else mean_points(means, subjects)) +
    (if (length(panel) > 0) ggplot2::facet_wrap(ggplot2::vars(!!!rlang::syms(panel)))) +
    (if (x %in% columns_of_seconds && rlang::is_bare_numeric(means[[x]])) scale_x_duration()) +
    (if (y %in% columns_of_seconds) scale_y_duration()) +
    scale_colour_boutwise(guide = if (is.null(colour) || colour == x) "none" else "legend") +
    ggplot2::labs(x = x, y = y, colour = colour, fill = colour, caption = mean_caption(means$n)) +
    theme_boutwise()
}

# The package's own tables stack events and methods, whose mean would mean nothing.
check_not_pooled <- function(data, by, call) {
  stacked <- if ("observed" %in% names(data)) setdiff(c("event", "method"), by)
  for (name in intersect(stacked, names(data))) {
    if (vctrs::vec_unique_count(data[[name]]) > 1) {
      abort_boutwise(c(
        "The table has several values of {.field {name}}, which would be averaged together.",
        i = "Keep the rows of one, or give each its own group, colour or panel."
      ), "mixed_events", call)
    }
  }
}

columns_of_seconds <- c(
  "start", "lag", "trial_time", "bout_duration", "pause", "observed", "criterion", "lick_duration",
  "lick_interval", "long_time"
)

error_limits <- function() {
  ggplot2::aes(ymin = .data$mean - .data$se, ymax = .data$mean + .data$se)
}

mean_points <- function(means, subjects) {
  dodge <- ggplot2::position_dodge(0.6)
  # A fixed seed draws the same figure each time.
  scatter <- ggplot2::position_jitterdodge(0.15, dodge.width = 0.6, seed = 1)
  list(
    ggplot2::geom_point(data = subjects, position = scatter, alpha = 0.35, stroke = 0, size = 1.8),
    ggplot2::geom_errorbar(error_limits(), position = dodge, width = 0.2, na.rm = TRUE),
    ggplot2::geom_point(position = dodge, size = 2.5)
  )
}

mean_lines <- function(means, x, line) {
  lines <- layer_of(ggplot2::geom_line, if (length(line) > 0) joinable(means, line) else means)
  if (vctrs::vec_unique_count(means[[x]]) <= 12) {
    bars <- ggplot2::geom_linerange(error_limits(), na.rm = TRUE)
    return(list(lines, bars, ggplot2::geom_point()))
  }
  list(
    layer_of(
      ggplot2::geom_ribbon, means[!is.na(means$se), ],
      mapping = error_limits(), colour = NA, alpha = 0.25
    ),
    lines
  )
}

mean_caption <- function(n) {
  paste0("Mean \u00b1 SE, n = ", paste(unique(range(n)), collapse = " to "))
}
