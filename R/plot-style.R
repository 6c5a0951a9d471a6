#' The style of the package's plots
#'
#' Every `autoplot()` result is a ggplot object in this theme, with the
#' colour-blind-safe palette of Okabe and Ito. Use these to make your own plots match.
#'
#' @param base_size A number: the font size in points.
#' @param ... Passed to [ggplot2::scale_colour_manual()].
#' @returns A ggplot2 theme, or a discrete scale for `colour` and `fill`.
#' @examples
#' ggplot2::ggplot(iris, ggplot2::aes(Sepal.Length, Petal.Length, colour = Species)) +
#'   ggplot2::geom_point() +
#'   scale_colour_boutwise() +
#'   theme_boutwise()
#' @export
theme_boutwise <- function(base_size = 11) {
  ggplot2::theme_classic(check_number(base_size, above = 0)) +
    ggplot2::theme(
      legend.position = "bottom",
      panel.grid.major = ggplot2::element_line(colour = "grey94"),
      plot.caption = ggplot2::element_text(colour = "grey35", hjust = 0),
      plot.caption.position = "plot",
      plot.title.position = "plot",
      strip.background = ggplot2::element_blank(),
      strip.text = ggplot2::element_text(hjust = 0)
    )
}

#' @rdname theme_boutwise
#' @export
scale_colour_boutwise <- function(...) {
  # Colours repeat rather than run out.
  ggplot2::scale_colour_manual(
    ...,
    values = rep_len(unname(plot_colours), 1000), aesthetics = c("colour", "fill")
  )
}

plot_colours <- c(
  blue = "#0072B2", vermilion = "#D55E00", green = "#009E73", purple = "#CC79A7",
  orange = "#E69F00", sky = "#56B4E9", black = "#000000", grey = "#999999"
)
