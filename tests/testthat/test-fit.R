test_that("a fit is plain data that opens whole", {
  withr::local_seed(1)
  fit <- fit_bouts(time = bout_times(), method = c("adaptive", "changepoint"))
  path <- withr::local_tempfile()
  saveRDS(fit, path)
  for (view in list(estimates, tidy, glance, augment, bouts)) {
    expect_identical(view(readRDS(path)), view(fit))
  }
  fit$format <- fit$format + 1L
  expect_error(estimates(fit), "later version", class = "boutwise_error_format")
})
