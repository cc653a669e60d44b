# Freezes R's answers for the simulated data: cd tests/r_answers && Rscript freeze.R
# Needs Debian's r-base-core, r-cran-proc, r-cran-car, r-cran-sandwich, r-cran-brglm2,
# r-cran-survey and r-cran-jsonlite.
suppressMessages({library(pROC); library(car); library(sandwich); library(brglm2); library(survey); library(jsonlite)})

customers <- read.csv("customers.csv", stringsAsFactors = TRUE)
split <- read.csv("split.csv")
people <- read.csv("survey.csv", stringsAsFactors = TRUE)
tight <- glm.control(epsilon = 1e-14, maxit = 200)

logit <- function(formula, data = customers) {
  # A second fit from the first one's end gives the weights at the estimate itself.
  first <- do.call(glm, list(as.formula(formula), binomial, data, control = glm.control(1e-9, 200)))
  if (anyNA(coef(first))) return(first)
  do.call(glm, list(as.formula(formula), binomial, data, start = coef(first), control = tight))
}
our_names <- function(names) {
  names <- gsub("(plan|region|tier|source)([A-Z][a-z]+)", "\\1[\\2]", names)
  sub("(Intercept)", "Intercept", names, fixed = TRUE)
}
named <- function(values, names) as.list(setNames(unname(values), our_names(names)))

# Where twice the fall in the best log-likelihood, with one coefficient fixed, is 3.84.
limits <- function(best_at, estimate, std_error) {
  top <- best_at(estimate)
  gap <- function(value) 2 * (top - best_at(value)) - qchisq(0.95, 1)
  c(uniroot(gap, estimate - c(2, 0) * std_error, extendInt = "downX", tol = 1e-10 * std_error)$root,
    uniroot(gap, estimate + c(0, 2) * std_error, extendInt = "upX", tol = 1e-10 * std_error)$root)
}
profile_limits <- function(fit) {
  x <- model.matrix(fit)
  sapply(seq_len(ncol(x)), function(j) {
    best_at <- function(value) {
      -glm.fit(x[, -j], fit$y, offset = value * x[, j], family = binomial(), control = tight)$deviance / 2
    }
    limits(best_at, coef(fit)[j], sqrt(vcov(fit)[j, j]))
  })
}
tests <- function(table, chi, df, p) {
  table <- table[rownames(table) != "<none>", ]
  named(Map(function(...) list(...), chi_square = table[[chi]], df = table[[df]], p_value = table[[p]]),
        rownames(table))
}
hosmer_lemeshow <- function(y, p) {
  bins <- cut(p, quantile(p, 0:10 / 10), include.lowest = TRUE)
  observed <- tapply(y, bins, sum); expected <- tapply(p, bins, sum); n <- tapply(p, bins, length)
  chi <- sum((observed - expected)^2 / expected + (observed - expected)^2 / (n - expected))
  list(cases = c(n), observed = c(observed), expected = c(expected), chi_square = chi,
       p_value = pchisq(chi, 8, lower.tail = FALSE))
}
curve <- function(y, p) roc(y, p, levels = 0:1, direction = "<")

inference <- function(formula, data = customers) {
  fit <- logit(formula, data)
  table <- coef(summary(fit)); terms <- rownames(table); y <- fit$y; p <- fitted(fit); n <- length(y)
  profile <- profile_limits(fit)
  vifs <- suppressMessages(vif(fit)); if (is.matrix(vifs)) vifs <- vifs[, 1]
  gain <- fit$null.deviance - deviance(fit)
  list(
    formula = formula, n = n,
    coefficient = named(table[, 1], terms), std_error = named(table[, 2], terms),
    p_value = named(table[, 4], terms), wald_low = named(confint.default(fit)[, 1], terms),
    profile_low = named(profile[1, ], terms), profile_high = named(profile[2, ], terms),
    hc0_std_error = named(sqrt(diag(vcovHC(fit, type = "HC0"))), terms),
    tests = tests(Anova(fit), "LR Chisq", "Df", "Pr(>Chisq)"), vif = named(vifs, names(vifs)),
    model_chi_square = gain, model_p_value = pchisq(gain, length(terms) - 1, lower.tail = FALSE),
    deviance = deviance(fit), null_deviance = fit$null.deviance, aic = AIC(fit), bic = BIC(fit),
    mcfadden = gain / fit$null.deviance,
    nagelkerke = (1 - exp(-gain / n)) / (1 - exp(-fit$null.deviance / n)),
    tjur = mean(p[y == 1]) - mean(p[y == 0]),
    first_leverage = hatvalues(fit)[[1]], max_leverage = max(hatvalues(fit)),
    first_cooks_distance = cooks.distance(fit)[[1]], max_cooks_distance = max(cooks.distance(fit)),
    auc = c(ci.auc(curve(y, p)))[c(2, 1, 3)], brier = mean((y - p)^2)
  )
}

evaluation <- function(formula) {
  y <- customers$left; p <- unname(fitted(logit(formula))); roc_p <- curve(y, p)
  points <- coords(roc_p, "all")
  cost <- function(t) 2 * sum(p >= t & y == 0) + 5 * sum(p < t & y == 1)
  paired <- roc.test(roc_p, curve(y, -customers$age), method = "delong")
  out_of_fold <- numeric(length(y))
  for (fold in 0:4) {
    test <- customers$fold == fold
    out_of_fold[test] <- predict(logit(formula, customers[!test, ]), customers[test, ], type = "response")
  }
  later <- customers$year >= 2024
  held <- predict(logit(formula, customers[!later, ]), customers[later, ], type = "response")
  list(
    formula = formula, youden = coords(roc_p, "best", best.method = "youden")$threshold,
    cheapest_at_2_and_5 = with(points, max(threshold[sapply(threshold, cost) == min(sapply(threshold, cost))])),
    ks = unname(suppressWarnings(ks.test(p[y == 1], p[y == 0]))$statistic),
    share_of_events = cumsum(y[order(-p)])[1:10 * 60] / sum(y),
    calibration = hosmer_lemeshow(y, p),
    auc_of_youth = c(ci.auc(curve(y, -customers$age)))[c(2, 1, 3)],
    paired_with_youth = list(z = unname(paired$statistic), p_value = paired$p.value),
    cross_validated = list(auc = c(auc(curve(y, out_of_fold))), brier = mean((y - out_of_fold)^2)),
    holdout = list(n = sum(later), auc = c(auc(curve(y[later], held))), brier = mean((y[later] - held)^2))
  )
}

effects <- function(formula) {
  fit <- logit(formula); b <- coef(fit)
  with_value <- function(column, value) {
    data <- customers; data[[column]][] <- value
    model.matrix(delete.response(terms(fit)), data)
  }
  # The change in mean probability between two design matrices, and its delta-method error.
  average <- function(before, after, over = 1) {
    gradient <- function(x) colMeans(x * c(dlogis(x %*% b)))
    slope <- (gradient(after) - gradient(before)) / over
    c(mean(plogis(after %*% b) - plogis(before %*% b)) / over, sqrt(c(slope %*% vcov(fit) %*% slope)))
  }
  slope <- function(column, h) {
    average(with_value(column, customers[[column]] - h), with_value(column, customers[[column]] + h), 2 * h)
  }
  age_within <- function(level) {
    data <- customers; data$plan <- relevel(data$plan, level); refit <- logit(formula, data)
    j <- match("age", names(coef(refit)))
    list(odds_ratio = exp(coef(refit)[[j]]), wald = exp(unname(confint.default(refit)[j, ])),
         profile = exp(profile_limits(refit)[, j]))
  }
  list(
    formula = formula,
    marginal = list(age = slope("age", 1e-3), income = slope("income", 1),
                    autopay = average(with_value("autopay", 0), with_value("autopay", 1)),
                    Gold = average(with_value("plan", "Basic"), with_value("plan", "Gold"))),
    age_within = sapply(levels(customers$plan), age_within, simplify = FALSE),
    basic_meets_gold = -b[["planGold"]] / b[["age:planGold"]]
  )
}

firth <- function(formula, data, term) {
  fit <- glm(as.formula(formula), binomial, data, method = brglmFit, type = "MPL_Jeffreys",
             epsilon = 1e-11, maxit = 20000, slowit = 0.2, start = rep(0, ncol(model.matrix(as.formula(formula), data))))
  stopifnot(fit$converged)
  x <- model.matrix(fit); j <- match(term, colnames(x)); errors <- sqrt(diag(vcov(fit)))
  penalised <- function(b) {
    eta <- c(x %*% b)
    sum(plogis(ifelse(fit$y == 1, eta, -eta), log.p = TRUE)) + c(determinant(crossprod(x * sqrt(dlogis(eta))))$modulus) / 2
  }
  best_at <- function(value) {
    # Far out, the penalised likelihood has several peaks, so climb from a range of starts.
    max(sapply(seq(0, 1.5, 0.1) * max(1, abs(value / coef(fit)[j])), function(stretch) {
      optim(coef(fit)[-j] * stretch, function(b) penalised(append(b, value, j - 1)), method = "BFGS",
            control = list(fnscale = -1, reltol = 1e-16, maxit = 5000, parscale = errors[-j],
                           ndeps = rep(1e-5, ncol(x) - 1)))$value
    }))
  }
  slopes <- c(x[, -1] %*% coef(fit)[-1])
  flic <- glm(fit$y ~ 1, binomial, offset = slopes, control = tight)
  list(formula = formula, coefficient = named(coef(fit), colnames(x)), std_error = named(errors, colnames(x)),
       flic = list(intercept = coef(flic)[[1]], deviance = deviance(flic)),
       term = our_names(term), limits = limits(best_at, coef(fit)[[j]], errors[[j]]),
       p_value = pchisq(2 * (penalised(coef(fit)) - best_at(0)), 1, lower.tail = FALSE))
}

plain <- function(formula, data = customers) {
  fit <- logit(formula, data); table <- coef(summary(fit))
  list(formula = formula, coefficient = named(table[, 1], rownames(table)),
       std_error = named(table[, 2], rownames(table)), deviance = deviance(fit))
}

# For each case, how its weight moves the AUC: its DeLong placement less the AUC, over its class.
auc_influence <- function(y, p, w) {
  wins <- outer(p, p, ">") + outer(p, p, "==") / 2
  placement <- ifelse(y == 1, wins %*% (w * (1 - y)) / sum(w * (1 - y)), t(wins) %*% (w * y) / sum(w * y))
  auc <- weighted.mean(placement, w * y)
  list(auc = auc, influence = (placement - auc) / ifelse(y == 1, sum(w * y), sum(w * (1 - y))))
}

sampled <- function(formula, ids, w) {
  data <- people; data$w <- w; y <- data$left
  design <- svydesign(ids, weights = ~w, data = data)
  first <- svyglm(as.formula(formula), design, family = quasibinomial)
  fit <- do.call(svyglm, list(as.formula(formula), design, family = quasibinomial, start = coef(first), control = tight))
  terms <- names(coef(fit)); p <- unname(fitted(fit)); b <- coef(fit)[-1]
  error_of_total <- function(values) c(SE(svytotal(values, design)))
  own <- auc_influence(y, p, w); youth <- auc_influence(y, -data$age, w)
  ordered <- order(p); share <- cumsum(w[ordered]) / sum(w)
  bins <- cut(p, c(0, sapply(1:10, function(k) p[ordered][which(share >= k / 10 - 1e-9)[1]])))
  if (all(w == 1)) bins <- cut(p, quantile(p, 0:10 / 10), include.lowest = TRUE)
  cases <- tapply(w, bins, sum); expected <- tapply(w * p, bins, sum); observed <- tapply(w * y, bins, sum)
  effects <- sapply(levels(bins), function(k) {
    residuals <- (y - p) * (bins == k); error_of_total(residuals)^2 / sum(w * residuals^2)
  })
  pearson <- sum((observed - expected)^2 / (expected * (1 - expected / cases)))
  out_of_fold <- numeric(length(y))
  for (fold in 0:4) {
    test <- data$fold == fold
    part <- do.call(glm, list(as.formula(formula), quasibinomial, data[!test, ], weights = w[!test] / mean(w), control = tight))
    out_of_fold[test] <- predict(part, data[test, ], type = "response")
  }
  list(
    formula = formula, coefficient = named(coef(fit), terms), std_error = named(SE(fit), terms),
    p_value = named(coef(summary(fit, df.resid = Inf))[, 4], terms),
    tests = tests(Anova(fit, test.statistic = "Chisq"), "Chisq", "Df", "Pr(>Chisq)"),
    model_chi_square = c(b %*% solve(vcov(fit)[-1, -1], b)),
    deviance = deviance(fit), null_deviance = fit$null.deviance, max_leverage = max(hatvalues(fit)),
    auc = own$auc, auc_std_error = error_of_total(own$influence),
    paired_with_youth = (own$auc - youth$auc) / error_of_total(own$influence - youth$influence),
    brier = weighted.mean((y - p)^2, w), caught = sum(w * y * (p >= 0.5)), false_alarms = sum(w * (1 - y) * (p >= 0.5)),
    calibration = list(cases = c(cases), observed = c(observed), chi_square = pearson / mean(effects)),
    cross_validated_auc = auc_influence(y, out_of_fold, w)$auc
  )
}

clustered <- function(formula) {
  fit <- logit(formula, people)
  named(sqrt(diag(vcovCL(fit, people$home))), names(coef(fit)))
}

sampled_trials <- function() {
  fit <- svyglm(cbind(events, trials - events) ~ age + plan, svydesign(~1, weights = ~wt, data = people),
                family = quasibinomial, control = tight)
  list(coefficient = named(coef(fit), names(coef(fit))), std_error = named(SE(fit), names(coef(fit))))
}

oversampled <- function(formula, rate) {
  data <- customers; y <- data$left; data$shift <- qlogis(mean(y)) - qlogis(rate)
  fit <- logit(paste(formula, "+ offset(shift)"), data); b <- coef(fit); x <- model.matrix(fit)
  p <- plogis(c(x %*% b)); w <- ifelse(y == 1, rate / mean(y), (1 - rate) / (1 - mean(y))); flagged <- p >= rate
  list(formula = formula, rate = rate, coefficient = named(b, names(b)), std_error = named(sqrt(diag(vcov(fit))), names(b)),
       precision = weighted.mean(y, w * flagged), brier = weighted.mean((y - p)^2, w),
       cost_at_2_and_50 = sum(w * (2 * flagged * (1 - y) + 50 * (1 - flagged) * y)),
       age_effect = weighted.mean(p * (1 - p), w) * b[["age"]])
}

household <- "left ~ age * plan + income"
redundant <- "left ~ age + year + born + plan + tier"
answers <- list(
  inference = list(
    main_effects = inference("left ~ age + income + plan + region + autopay + year"),
    number_by_category = inference("left ~ age * plan + autopay"),
    category_by_category = inference("left ~ plan * region + age"),
    number_by_number = inference("left ~ age * income"),
    three_way = inference("left ~ age * plan * autopay"),
    transforms = inference("left ~ log(income) + sqrt(age) + I(age^2) + region")
  ),
  weighted = inference("left ~ age * plan + income", customers[rep(seq_len(600), customers$copies), ]),
  nested = plain("left ~ region + region:age + income:plan"),
  trials = plain("cbind(events, trials - events) ~ age + plan"),
  cubic_in_years = list(deviance = deviance(logit("left ~ poly(year, 3) + age"))),
  redundant = c(plain(redundant), list(tests = tests(drop1(logit(redundant), test = "LRT"), "LRT", "Df", "Pr(>Chi)"))),
  evaluation = evaluation("left ~ age * plan + log(income) + autopay"),
  effects = effects("left ~ age * plan + log(income) + autopay"),
  sampled = list(weights = sampled(household, ~1, people$wt), both = sampled(household, ~home, people$wt),
                 clusters = sampled(household, ~home, rep(1, nrow(people)))),
  clustered = clustered(household),
  sampled_trials = sampled_trials(),
  oversampled = oversampled("left ~ age + plan + autopay", 0.03),
  firth = list(quasi = firth("left ~ age + source", customers, "sourceStaff"),
               complete = firth("y ~ a + b", split, "a"))
)
writeLines(toJSON(answers, auto_unbox = TRUE, digits = I(13), pretty = TRUE, na = "null"), "answers.json")
