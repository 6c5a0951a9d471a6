# The longest that each job in bench/jobs.R takes to answer Ctrl-C, which is pressed at up to six
# moments of its run. Not for Windows. From the package's root, with the package installed:
#   Rscript bench/interrupts.R [pattern of jobs] [rows]

library(boutwise)
jobs <- source("bench/jobs.R")$value

# The seconds from the start until the job ends or stops, if Ctrl-C is pressed at `moment`.
seconds_until_free <- function(run, moment) {
  running <- tempfile()
  file.create(running)
  gc()
  system(sprintf("(sleep %f; [ -e '%s' ] && kill -INT %d) &", moment, running, Sys.getpid()))
  start <- Sys.time()
  tryCatch(interrupt = function(interrupt) NULL, {
    run()
    unlink(running)
    Sys.sleep(0.001)
  })
  as.double(Sys.time() - start, units = "secs")
}

longest_wait <- function(run, load, latest = 5) {
  load()
  whole <- seconds_until_free(run, latest)
  if (whole < 1) {
    return(whole)
  }
  moments <- seq(0.05, min(whole, latest) - 0.9, length.out = min(5, ceiling(2 * whole - 1)))
  max(whole - latest, vapply(moments, seconds_until_free, 0, run = run) - moments)
}

cat(sprintf("%-60s %8s %14s %14s\n", "", "rows", "one record", "records of 100"))
jobs$for_each(rows = 1e7, function(job, rows) {
  wait <- function(n) sprintf("%12.2f s", jobs$measure(job, n, rows / n, longest_wait))
  c(wait(1), wait(rows / 100))
})
