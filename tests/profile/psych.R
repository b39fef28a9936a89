# psych's answers for a long table: Rscript psych.R simulated.csv 3 > simulated_psych.csv
suppressMessages(library(psych))
options(warn = -1)
arguments <- commandArgs(TRUE)
long <- read.csv(arguments[1])
count <- as.integer(arguments[2])
adjectives <- unique(long$adjective)
means <- tapply(long$rating, long[c("sample", "adjective")], mean, na.rm = TRUE)[unique(long$sample), adjectives]
write <- function(..., values) cat(..., paste0(paste(sprintf("%.9f", t(values)), collapse = " "), "\n"), sep = ",")

for (extraction in c("components", "axes")) for (rotation in c("varimax", "promax", "none")) {
  fit <- suppressMessages(
    if (extraction == "axes") fa(means, count, fm = "pa", rotate = rotation) else principal(means, count, rotate = rotation)
  )
  write(extraction, rotation, "loadings", "loading", values = unclass(fit$loadings))
  write(extraction, rotation, "loadings", "communality", values = rep(fit$communality, each = count))
  # psych gives up the regression weights where the correlations are singular.
  if (nrow(means) > ncol(means)) write(extraction, rotation, "map", "score", values = fit$scores)
}

fit <- suppressMessages(principal(means, count))
loadings <- unclass(fit$loadings)
home <- ifelse(apply(abs(loadings), 1, max) < 0.4, 0, apply(abs(loadings), 1, which.max))
alpha_of <- function(factor) {
  own <- which(home == factor)
  if (length(own) < 2) return(NaN)
  capture.output(found <- suppressMessages(alpha(t(t(means[, own]) * sign(loadings[own, factor])), warnings = FALSE)))
  found$total$raw_alpha
}
reliability_of <- function(own) {
  ratings <- tapply(own$rating, own[c("sample", "rater")], mean)
  ICC(ratings, missing = FALSE, lmer = FALSE)$results["Average_fixed_raters", "ICC"]
}
f_of <- function(own) anova(lm(rating ~ factor(rater) + factor(sample), aggregate(rating ~ sample + rater, own, mean)))[2, 4]
parts <- split(long, long$adjective)[adjectives]
write("components", "varimax", "factors", "eigenvalue", values = fit$values[1:count])
write("components", "varimax", "factors", "alpha", values = sapply(1:count, alpha_of))
write("components", "varimax", "adjectives", "reliability", values = sapply(parts, reliability_of))
write("components", "varimax", "adjectives", "f", values = sapply(parts, f_of))
