# The time and peak memory of every job in bench/jobs.R on one thread, and how many times as much
# each is as with a tenth of the rows. Linux only. From the package's root, with it installed:
#   Rscript bench/breadth.R [pattern of jobs] [rows]

library(boutwise)
jobs <- source("bench/jobs.R")$value
fastest <- source("bench/stopwatch.R")$value
peak_bytes <- source("bench/peak-memory.R")$value
options(boutwise.threads = 1)

# The memory includes the inputs. The time is the least of five calls, or of two slow ones.
cost <- function(run, load) {
  bytes <- peak_bytes(run())
  seconds <- fastest(list(run), repeats = 1)
  c(1000 * min(seconds, fastest(list(run), repeats = if (seconds > 1) 1 else 4)), bytes / 1e6)
}

growth <- function(job, large, small) {
  large <- jobs$measure(job, large[[1]], large[[2]], cost)
  ratio <- large / jobs$measure(job, small[[1]], small[[2]], cost)
  sprintf("%6.0f ms %4.1fx %4.0f MB %4.1fx", large[[1]], ratio[[1]], large[[2]], ratio[[2]])
}

cat(sprintf("%-60s %8s %29s %29s\n", "", "rows", "one record", "records of 10"))
jobs$for_each(rows = 1e6, function(job, rows) {
  c(growth(job, c(1, rows), c(1, rows / 10)), growth(job, c(rows / 10, 10), c(rows / 100, 10)))
})
