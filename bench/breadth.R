# The time and peak memory of every job in bench/jobs.R on one thread, and how many times as much
# that is as with a tenth of the rows. Linux only. From the package's root, with it installed:
#   Rscript bench/breadth.R [pattern of jobs] [rows]

library(boutwise)
source("bench/jobs.R")
fastest <- source("bench/stopwatch.R")$value
peak_bytes <- source("bench/peak-memory.R")$value
options(boutwise.threads = 1)

# The memory includes the inputs. The time is the least of five calls, or of one that is slow.
measure <- function(job, n, size) {
  in_fork(length(inputs(job, n, size)))
  in_fork({
    grDevices::pdf(NULL)
    bytes <- peak_bytes(eval(job, input <- inputs(job, n, size)))
    call <- list(function() eval(job, input))
    seconds <- fastest(call, repeats = 1)
    c(1000 * if (seconds > 1) seconds else min(seconds, fastest(call, repeats = 4)), bytes / 1e6)
  })
}

report <- function(job, rows) {
  shape <- function(large, small) {
    ratio <- large / small
    sprintf("%6.0f ms %4.1fx %4.0f MB %4.1fx", large[[1]], ratio[[1]], large[[2]], ratio[[2]])
  }
  cat(
    sprintf("%-60.60s %8.0f", deparse1(job), rows),
    shape(measure(job, 1, rows), measure(job, 1, rows / 10)),
    shape(measure(job, rows / 10, 10), measure(job, rows / 100, 10)), "\n"
  )
}

rows <- as.double(c(commandArgs(trailingOnly = TRUE)[-1], 1e6)[[1]])
cat(sprintf("%-60s %8s %29s %29s\n", "", "rows", "one record", "records of 10"))
for (job in chosen(quick_jobs)) report(job, rows)
for (job in chosen(slow_jobs)) report(job, rows / 10)
