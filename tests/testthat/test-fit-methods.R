test_that("summary() and plot() show the estimates and the default plot", {
  withr::local_seed(1)
  withr::local_pdf(NULL)
  fit <- fit_bouts(study_of(3, function() diff(bout_times())), time, by = record)
  expect_equal(summary(fit)[, 3], summary(estimates(fit)["p_end"])[, 1])
  expect_equal(plot(fit, records = 2)$labels, autoplot(fit, records = 2)$labels)
})

test_that("intervals and information criteria follow their definitions", {
  withr::local_seed(2)
  fit <- fit_bouts(time = bout_times(), method = "log_frequency")
  table <- estimates(fit)
  limits <- confint(fit, c("within_rate", "p_end"), level = 0.9)
  z <- qnorm(0.95)
  margin <- z * table$within_rate_se / table$within_rate
  expect_equal(log(limits$conf.high[[1]]), log(table$within_rate) + margin)
  margin <- z * table$p_end_se / (table$p_end * (1 - table$p_end))
  expect_equal(qlogis(limits$conf.low[[2]]), qlogis(table$p_end) - margin)

  summary <- glance(fit)
  log_lik <- structure(summary$logLik, df = 4, nobs = 1000, class = "logLik")
  expect_equal(c(summary$AIC, summary$BIC), c(AIC(log_lik), BIC(log_lik)))
})
