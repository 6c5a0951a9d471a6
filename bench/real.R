# Times the default bout method beside diveMove on public lab data, in one run. From the package's
# root, with the package, bench and diveMove installed and BOUTWISE_SHARED set:
#   Rscript bench/real.R

library(boutwise)
fastest <- source("bench/stopwatch.R")$value
options(cli.progress_show_after = Inf)
shared <- function(...) file.path(Sys.getenv("BOUTWISE_SHARED"), "data", ...)

sessions <- read_medpc(shared("peak", "sessions"))
presses <- function(code) {
  codes <- c(press = code, opens = code + 0.4, closes = code + 0.2)
  events <- medpc_events(sessions, array = "C", coding = "time.code", unit = 0.1, codes = codes)
  events <- mark_trials(events, start = "opens", end = "closes", by = c("subject", "session"))
  events[events$event == "press" & !is.na(events$trial), ]
}
pellets <- function(folder) {
  events <- read_fed3(shared("fed3", folder))
  events[events$event == "Pellet", ]
}
left <- suppressWarnings(suppressMessages(presses(0.11)))
sizes <- ave(left$time, left$subject, left$session, FUN = length)
typical <- left[which.min(abs(sizes - 300)), ]
cows <- read.csv(shared("events", "cow_feeder_visits.csv.gz"))
cows$time <- as.numeric(as.POSIXct(cows$start, tz = "UTC"))
animals <- c("subject", "session")

# diveMove gets pellets and visits in minutes, which suits its bounds.
studies <- list(
  "left lever" = list(left, animals, 1),
  "right lever" = list(suppressWarnings(suppressMessages(presses(0.1))), animals, 1),
  licks = list(read.csv(shared("events", "rat_licks.csv.gz")), animals, 1),
  cows = list(cows[order(cows$cow, cows$time), ], "cow", 60),
  "pellets, progressive ratio" = list(pellets("closed_economy_pr1"), "device", 60),
  "pellets, fixed ratio" = list(pellets("fr1"), "device", 60),
  "one session" = list(
    left[left$subject == typical$subject & left$session == typical$session, ], animals, 1
  )
)

dive_move <- function(interval) {
  frequencies <- diveMove::boutfreqs(interval, bw = stats::median(interval) / 2, plot = FALSE)
  start <- diveMove::boutinit(frequencies, stats::quantile(interval, 0.8), plot = FALSE)
  diveMove::fitMLEbouts(
    interval, start,
    optim_opts0 = list(method = "L-BFGS-B", lower = c(-2, -5, -10)),
    optim_opts1 = list(method = "L-BFGS-B", lower = c(0.1, 1e-3, 1e-3))
  )
}

# The seconds that one call takes in a series, which is long enough for a clock to time.
per_call <- function(jobs) {
  calls <- ceiling(0.1 / fastest(jobs, repeats = 1))
  series <- Map(function(job, calls) function() for (call in seq_len(calls)) job(), jobs, calls)
  fastest(series, repeats = 7) / calls
}

# diveMove's time is its mean over those of the first 30 records that it can fit.
compare <- function(events, by, unit) {
  records <- split(seq_len(nrow(events)), events[by], drop = TRUE)
  intervals <- lapply(utils::head(records, 30), function(rows) {
    trial <- if (is.null(events[["trial"]])) rep(1, length(rows)) else events[["trial"]][rows]
    diff(as.numeric(events$time[rows]))[diff(trial) == 0] / unit
  })
  can_fit <- function(interval) {
    !inherits(try(suppressWarnings(dive_move(interval)), silent = TRUE), "try-error")
  }
  fitted <- Filter(can_fit, intervals)
  ours <- function() suppressMessages(estimates(fit_bouts(events, "time", by = !!by)))
  seconds <- if (length(fitted) == 0) {
    c(per_call(list(ours)), NA)
  } else {
    peer <- function() lapply(fitted, dive_move)
    per_call(list(ours, peer)) * c(1, length(records) / length(fitted))
  }
  data.frame(
    records = length(records), events = nrow(events),
    peer_fits = length(fitted) / length(intervals),
    ms = 1000 * seconds[[1]], peer_ms = 1000 * seconds[[2]], ratio = seconds[[2]] / seconds[[1]]
  )
}

# diveMove's first fits are several times slower than the rest.
warm_up <- c(rexp(900, 5), rexp(100, 0.2))
invisible(suppressWarnings(replicate(15, dive_move(warm_up))))
print(signif(do.call(rbind, lapply(studies, do.call, what = compare)), 3))
