# Rscript crossed.R TABLE FORMULA: the least seconds of three fits by lme4, and the log-likelihood.
suppressPackageStartupMessages(library(lme4))
given <- commandArgs(trailingOnly = TRUE)
table <- read.csv(given[1], stringsAsFactors = TRUE)
formula <- as.formula(paste("RealizationOfRecipient ~", given[2]))
seconds <- Inf
for (turn in 1:3) {
  seconds <- min(seconds, system.time(fit <- glmer(formula, table, binomial))[["elapsed"]])
}
cat(seconds, logLik(fit), "\n")
