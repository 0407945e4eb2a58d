# Prints the best of three times for pROC's paired DeLong test, from the vectors on, and its z.
suppressMessages(library(pROC))
rows <- read.csv(commandArgs(trailingOnly = TRUE)[1])
curve <- function(scores) roc(rows$label, scores, levels = c(0, 1), direction = "<")
times <- numeric(3)
for (run in 1:3) {
  times[run] <- system.time(test <- roc.test(curve(rows$score), curve(rows$other), method = "delong"))[["elapsed"]]
}
cat(min(times), format(test$statistic, digits = 15))
