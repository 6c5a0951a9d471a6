# The process's peak memory during a fit, as a multiple of the input table, which it includes.
# Linux only. From the package's root:
#   Rscript bench/memory.R

library(boutwise)
options(cli.progress_show_after = Inf)

peak_bytes <- source("bench/peak-memory.R")$value

# In a fork, so that memory freed by one fit can't hide the needs of the next.
peak_ratio <- function(events, method) {
  parallel::mccollect(parallel::mcparallel({
    fit <- function() fit_bouts(events, "time", by = "replicate", method = method)
    1 + peak_bytes(suppressWarnings(fit())) / as.double(utils::object.size(events))
  }))[[1]]
}

shapes <- list(
  "1,440 x 20,000, 10 ms" = list(replicates = 1440, n_intervals = 20000, resolution = 0.01),
  "10,000 x 1,000" = list(replicates = 10000, n_intervals = 1000),
  "1 x 10,000,000" = list(n_intervals = 1e7),
  "1 x 10,000,000, drifting" = list(n_intervals = 1e7, family = "gamma", within_drift = 0.3)
)
methods <- c("adaptive", "log_frequency", "log_interval", "log_survivor", "changepoint")
set.seed(1)
print(t(round(digits = 2, sapply(shapes, function(shape) {
  events <- do.call(simulate_bouts, c(shape, p_end = 0.1))[c("replicate", "time")]
  gc()
  sapply(methods, peak_ratio, events = events)
}))))
