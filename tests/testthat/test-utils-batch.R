test_that("forked workers can fit after their parent has", {
  skip_on_os("windows")
  withr::local_seed(1)
  time <- bout_times(20000)
  fit <- function(...) estimates(fit_bouts(time = time))
  expected <- fit()
  expect_identical(parallel::mclapply(1:2, fit, mc.cores = 2), list(expected, expected))
})

test_that("Ctrl-C stops a batch, and the next one runs", {
  skip_on_os("windows")
  skip_on_cran()
  withr::local_seed(2)
  events <- study_of(400, function() diff(bout_times()))
  methods <- rep(list(method_mixture(rep("weibull", 6))), 50)
  system(sprintf("(sleep 1; kill -INT %d) &", Sys.getpid()))
  outcome <- tryCatch(
    fit_bouts(events, time, by = record, method = methods),
    interrupt = function(interrupt) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_equal(estimates(fit_bouts(time = bout_times()))$status, "ok")
})

test_that("a time limit is an ordinary error, and the next batch runs", {
  withr::local_seed(2)
  events <- study_of(400, function() diff(bout_times()))
  methods <- rep(list(method_mixture(rep("weibull", 6))), 50)
  withr::defer(setTimeLimit())
  outcome <- tryCatch(error = conditionMessage, interrupt = function(interrupt) "interrupted", {
    setTimeLimit(elapsed = 0.5, transient = TRUE)
    fit_bouts(events, time, by = record, method = methods)
  })
  expect_identical(outcome, gettext("reached elapsed time limit", domain = "R"))
  expect_equal(estimates(fit_bouts(time = bout_times()))$status, "ok")
})

test_that("a time limit also stops a long series of short jobs", {
  time <- withr::with_seed(3, bout_times())
  methods <- rep(list(method_mixture(rep("weibull", 6))), 5000)
  withr::defer(setTimeLimit())
  outcome <- tryCatch(error = conditionMessage, {
    setTimeLimit(elapsed = 1, transient = TRUE)
    fit_bouts(time = time, method = methods)
  })
  expect_identical(outcome, gettext("reached elapsed time limit", domain = "R"))
})

test_that("the number of threads is checked", {
  withr::local_options(boutwise.threads = 0)
  expect_error(fit_bouts(time = 1:3), "boutwise.threads", class = "boutwise_error_argument")
})

test_that("a field that the binding can't read is an error", {
  records <- split_records(data.frame(id = c(1, 1, 2)), "id")
  first_backwards <- function(...) {
    rs_first_backwards(c(2, 1, 3), utils::modifyList(records, list(...)))
  }
  expect_equal(first_backwards(), 2:1)
  expect_error(first_backwards(run_size = c(2, 1)), "`run_size` can't be of type Doubles")
  expect_error(first_backwards(run_size = NULL), "`run_size` is missing")
})

test_that("a row that the binding never writes is NA", {
  covered <- split_records(data.frame(id = 1), "id")
  events <- list(time = double(500), kind = rep(1L, 500), roles = 0L)
  marks <- run_batch("Marking", function(batch) rs_mark_trials(events, covered, FALSE, batch))
  expect_equal(lengths(marks$rows, use.names = FALSE), rep(500, 6))
  expect_true(all(is.na(unlist(marks$rows))))
})
