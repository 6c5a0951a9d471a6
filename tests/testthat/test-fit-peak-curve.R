test_that("the peak curve is the least-squares one, and empty trials count", {
  set.seed(2)
  data <- rbind(peak_trials(30), data.frame(trial = 31:40, time = NA))
  fit <- fit_peak_curve(data, time, duration = 180, trial = trial, bin_width = 2)
  bins <- augment(fit)
  expect_equal(bins$rate, tabulate(data$time %/% 2 + 1, 90) / 80)
  peer <- nls(
    rate ~ height * exp(-(time - at)^2 / (2 * spread^2)) + baseline + ramp * (time - at), bins,
    list(at = 60, spread = 10, height = 1, baseline = 0, ramp = 0)
  )
  expect_equal(tidy(fit)$estimate, unname(coef(peer)), tolerance = 1e-5)
  expect_equal(predict(fit, c(5, 70))$rate, predict(peer, list(time = c(5, 70))), tolerance = 1e-5)
  expect_equal(glance(fit)$r_squared, cor(bins$rate, fitted(peer))^2)
  with(estimates(fit), expect_equal(dnorm(fwhm / 2, 0, spread) / dnorm(0, 0, spread), 0.5))
})

test_that("the peak curve's errors match the spread between subjects", {
  set.seed(3)
  data <- transform(peak_trials(6000), rat = trial %% 200)
  found <- estimates(fit_peak_curve(data, time, rat, 180, trial))
  for (term in c("peak_time", "spread", "peak_rate")) {
    expect_equal(mean(found[[paste0(term, "_se")]]) / sd(found[[term]]), 1, tolerance = 0.15)
  }
})

test_that("a curve without a peak is flagged", {
  data <- data.frame(trial = 1, time = 60 * ppoints(3000)^(1 / 6))
  fit <- quietly(fit_peak_curve(data, time, duration = 60, trial = trial))
  expect_equal(estimates(fit)$status, "at_bound")
})
