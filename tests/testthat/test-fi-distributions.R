test_that("the latency and IRT distributions give the reference values", {
  values <- reference_values("^(latency|irt)$")
  expect_equal(nrow(values), 20)
  for (row in seq_len(nrow(values))) {
    inputs <- reference_terms(values$inputs[[row]])
    is_latency <- values$model[[row]] == "latency"
    density <- if (is_latency) dlatency else dirt
    cdf <- if (is_latency) platency else pirt
    survivor <- function(x) 1 - do.call(cdf, c(list(x = x), inputs))
    found <- switch(values$quantity[[row]],
      density = do.call(density, inputs),
      cdf = do.call(cdf, inputs),
      loglik = sum(do.call(density, c(inputs, log = TRUE))),
      mean = integrate(survivor, 0, 0.005)$value +
        integrate(survivor, 0.005, Inf, rel.tol = 1e-10)$value
    )
    expect_lt(abs(found - values$value[[row]]), values$tolerance[[row]])
  }
})

test_that("draws follow the distribution functions and set.seed()", {
  latency <- list(q = 0.7, shape = 5, scale = 3, k = 4)
  irt <- list(onset = 20, j0 = 2, c0 = 0.5, k0 = 10, gamma = 0.1, beta = 0.05, omega = 2, tau = 5)
  for (model in list(list(rlatency, platency, latency), list(rirt, pirt, irt))) {
    draw <- function() withr::with_seed(1, do.call(model[[1]], c(n = 5000, model[[3]])))
    uniform <- do.call(model[[2]], c(list(draw()), model[[3]]))
    expect_gt(ks.test(uniform, "punif")$p.value, 0.01)
    expect_identical(draw(), draw())
  }
})

test_that("they recycle, keep NA, and stay finite in the tails and at a step", {
  expect_equal(dlatency(2, c(0, 1), 3, 2, 5), c(dexp(2, 1 / 5), dgamma(2, 3, scale = 2)))
  expect_equal(dlatency(c(-1, NA, Inf), 0.5, 3, 2, 5), c(0, NA, 0))
  expect_equal(dlatency(1e5, 0.5, 3, 2, 5, log = TRUE), log(0.1) - 2e4)
  expect_equal(dirt(c(0, NA, Inf), 1, 1, 1, 2), c(0, NA, 0))
  expect_equal(dirt(1e5, 0, 1, 1, 2, delta = 0, log = TRUE), log(0.25) - 5e4)
  expect_equal(
    pirt(1, c(5, 6), 1, 1, 9, beta = 1e300, omega = 3, tau = 5), pirt(1, 0, 1, 1, c(9, 3))
  )
  expect_identical(c(rlatency(0, 1, 1, 1, 1), dirt(double(), 1, 1, 1, 2)), double())
})

test_that("the latency distribution agrees with R's over a wide range", {
  grid <- expand.grid(x = c(0, 10^seq(-30, 6, 1.5)), shape = c(0.05, 1, 7, 400, 1e4))
  relative_gap <- function(found, wanted) max(abs(found / wanted - 1), na.rm = TRUE)
  with(grid, {
    wanted <- 0.7 * pgamma(x, shape, scale = 3) + 0.3 * pexp(x, 1 / 5)
    expect_lt(relative_gap(platency(x, 0.7, shape, 3, 5), wanted), 1e-9)
    wanted <- 0.7 * dgamma(x, shape, scale = 3) + 0.3 * dexp(x, 1 / 5)
    expect_lt(relative_gap(dlatency(x, 0.7, shape, 3, 5), wanted), 1e-9)
  })
})

test_that("wrong parameters are refused by name", {
  expect_error(dlatency(1, 1.2, 1, 1, 1), "`q`", class = "boutwise_error_argument")
  expect_error(dirt(1, 1, 1, 0, 1), "`c0`", class = "boutwise_error_argument")
  expect_error(pirt("a", 1, 1, 1, 1), "`x`", class = "boutwise_error_argument")
  expect_error(rirt(3, 1:2, 1, 1, 1), "`onset`", class = "boutwise_error_argument")
  expect_error(rlatency(1e12, 1, 1, 1, 1), "`n`", class = "boutwise_error_argument")
})
