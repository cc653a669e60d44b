# Simulates loans.csv, and freezes R's answers for worked-out terms, step() and comparisons:
# cd tests/r_answers && Rscript terms.R. Needs r-base-core, r-cran-proc and r-cran-jsonlite.
suppressMessages({library(pROC); library(jsonlite)})
set.seed(4)
n <- 600
d <- data.frame(age = sample(18:75, n, TRUE), value = round(rlnorm(n, 12, 0.4), -3), calls = rpois(n, 1.5))
d$loan <- round(d$value * runif(n, 0.3, 1.1), -3)
d$plan <- sample(c("Basic", "Gold", "Plus"), n, TRUE, c(5, 2, 3))
d$region <- sample(c("North", "South", "East", "West", "Isles", "Moor", "Fen"), n, TRUE, c(40, 25, 18, 11, 2.2, 2, 1.8))
d$opened <- as.Date("2021-01-01") + sample(0:900, n, TRUE)
d$closed <- d$opened + sample(5:400, n, TRUE)
d$checked <- as.Date("2025-01-31") + sample(0:90, n, TRUE)
d$copies <- sample(1:3, n, TRUE)
shared <- matrix(rnorm(3 * n), n)
for (i in 1:8) d[[paste0("z", i)]] <- round(drop(shared %*% rnorm(3)) + rnorm(n, sd = 0.35), 2)
d$bad <- with(d, rbinom(n, 1, plogis(-3 + 2.5 * loan / value + 0.09 * pmax(35 - age, 0) + 0.5 * log(calls + 1) +
  0.6 * (plan == "Gold") + 0.003 * as.numeric(closed - opened) - 0.001 * as.numeric(opened - min(opened)) + 0.12 * (z1 - z2 + z3))))
write.csv(d, "loans.csv", row.names = FALSE, quote = FALSE)

tight <- glm.control(epsilon = 1e-14, maxit = 200)
fit <- function(formula, ...) do.call(glm, list(as.formula(paste("bad ~", formula)), binomial, d, control = tight, ...))
bands <- function(x, ...) cut(x, c(-Inf, ..., Inf), right = FALSE)
pieces <- function(x, a, b) cbind(pmin(x, a) - a, pmin(pmax(x, a), b) - a, pmax(x, b) - b)
keep <- function(x, levels) factor(ifelse(x %in% levels, x, "other"), c(levels, "other"))
days <- function(later, earlier) as.numeric(as.Date(later) - earlier)

# Ours, and the same model as R needs it written.
formulas <- c(
  "I(loan / value) + log(calls + 1) + I(age > 45)" = "I(loan / value) + log(calls + 1) + I(age > 45)",
  "sqrt(loan / value) + I((age - 40)^2 / 100) + age" = "sqrt(loan / value) + I((age - 40)^2 / 100) + age",
  "I(-calls^2 + 2^-calls * 3 - 1e-2 * age) + I(age >= 30 & calls != 1)" = "I(-calls^2 + 2^-calls * 3 - 1e-2 * age) + I(age >= 30 & calls != 1)",
  "I(closed - opened) + log(loan / value) * plan" = "I(closed - opened) + log(loan / value) * plan",
  "cut(age, 30, 45) * plan" = "bands(age, 30, 45) * plan",
  "plan + plan:cut(loan / value, 0.5, 0.8)" = "plan + plan:bands(loan / value, 0.5, 0.8)",
  "cut(age, 30, 45):calls" = "bands(age, 30, 45):calls",
  "curve(age, 30, 45) + pool(region)" = "pieces(age, 30, 45) + keep(region, c('North', 'East', 'South', 'West'))",
  "curve(age, 30, 45) * calls + pool(region, 2)" = "pieces(age, 30, 45) * calls + keep(region, c('North', 'South'))"
)
figures <- function(model) list(coefficients = unname(coef(model)), std_errors = unname(sqrt(diag(vcov(model)))), deviance = deviance(model))
terms <- lapply(formulas, function(formula) figures(fit(formula)))
as_of <- list(
  "2025-01-31" = figures(fit("days('2025-01-31', opened) + log(days('2025-01-31', closed))")),
  checked = figures(fit("days(checked, opened) + log(days(checked, closed))"))
)

stepped <- function(formula, weighted = FALSE) {
  full <- do.call(glm, list(as.formula(paste("bad ~", formula)), binomial, d, if (weighted) d$copies))
  chosen <- step(full, scope = list(lower = ~1, upper = formula(full)), direction = "both", trace = 0)
  list(formula = formula, weighted = weighted, kept = I(attr(terms(chosen), "term.labels")), aic = AIC(chosen), steps = I(as.character(chosen$anova$Step[-1])))
}
zs <- paste0("z", 1:8, collapse = " + ")
d$twice <- 2 * d$calls
steps <- list(
  stepped(paste("age + value + calls + loan + plan + region +", zs)),
  stepped(paste("age + value + calls + loan + plan + region +", zs), weighted = TRUE),
  stepped("(age + calls + plan + z1 + z4)^2 + I(loan / value)"),
  stepped("age * plan * calls + region"),
  stepped("calls + twice + age + z5"),
  stepped("region * (z2 + plan) + age"),
  stepped(paste0("(", zs, ")^2")),
  stepped("(z2 + z4 + z6 + z7 + age)^2"),
  stepped("(z3 + z4 + z5 + z8 + calls)^2"),
  stepped(paste0("(", zs, ")^2"), weighted = TRUE)
)

small <- fit("I(loan / value)"); large <- fit("I(loan / value) + age + plan")
d$fold <- seq_len(n) %% 5
unseen <- function(model) {
  p <- numeric(n)
  for (k in 0:4) p[d$fold == k] <- predict(glm(formula(model), binomial, d[d$fold != k, ], control = tight), d[d$fold == k, ], type = "response")
  p
}
curves <- lapply(list(small, large), function(model) roc(d$bad, unseen(model), direction = "<", quiet = TRUE))
compared <- list(
  aic = AIC(small, large)$AIC, bic = BIC(small, large)$BIC, p_value = anova(small, large, test = "LRT")[2, "Pr(>Chi)"],
  auc = sapply(curves, auc), brier = sapply(list(small, large), function(model) mean((d$bad - unseen(model))^2)),
  delong = roc.test(curves[[1]], curves[[2]], method = "delong")$p.value
)
answers <- list(terms = terms, as_of = as_of, steps = steps, compared = compared)
writeLines(toJSON(answers, digits = 12, auto_unbox = TRUE, pretty = TRUE), "terms.json")
