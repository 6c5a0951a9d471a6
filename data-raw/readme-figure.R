# The README's figure, from the simulated example study.

library(boutwise)

codes <- c(press = 0.1, opens = 0.5, closes = 0.3)
events <- medpc_events(read_medpc(boutwise_example()), "C", "time.code", unit = 0.01, codes = codes)
events <- mark_trials(events, start = "opens", end = "closes", by = c(subject, session))
fit <- fit_bouts(events, time, by = c(group, subject, session), event = "press")
figure <- autoplot(fit, records = c(1, 13)) + ggplot2::labs(caption = "Simulated rats.")
ggplot2::ggsave("man/figures/README-bouts.png", figure, width = 8, height = 3.4, dpi = 100)
