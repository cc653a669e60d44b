# Freezes R's answers for each column alone: cd tests/r_answers && Rscript screening.R
# Needs Debian's r-base-core, r-cran-proc, r-cran-survey and r-cran-jsonlite.
suppressMessages({library(pROC); library(survey); library(jsonlite)})

people <- read.csv("survey.csv", stringsAsFactors = TRUE)
people$income[seq_len(nrow(people)) %% 10 == 0] <- NA
people$plan <- relevel(people$plan, "Basic")
tight <- glm.control(epsilon = 1e-14, maxit = 200)
steps <- c(age = 1, income = 10000, plan = 1)
# Where the bands begin is a choice, so it is given. What is in them is worked out here.
even_edges <- list(age = c(30, 40, 50, 60, 70), income = c(20000, 30000, 40000, 50000, 60000))
weighted_edges <- list(age = c(20, 25, 30, 40, 50, 60), income = c(20000, 30000, 35000, 40000, 50000, 60000))

crude <- function(term, data, ids) {
  formula <- reformulate(term, "left")
  fitting <- function(start) {
    if (is.null(ids)) return(do.call(glm, list(formula, binomial, data, start = start, control = tight)))
    design <- svydesign(ids, weights = ~w, data = data)
    do.call(svyglm, list(formula, design, family = quasibinomial, start = start, control = tight))
  }
  fitting(coef(fitting(NULL)))
}
ratios <- function(fit, step) {
  b <- unname(coef(fit)[-1]); margin <- qnorm(0.975) * unname(sqrt(diag(vcov(fit)))[-1])
  exp(step * cbind(b, b - margin, b + margin))
}
weighted_auc <- function(y, score, w) {
  pairs <- outer(w[y == 1], w[y == 0])
  sum(pairs * (sign(outer(score[y == 1], score[y == 0], "-")) + 1) / 2) / sum(pairs)
}

alone <- function(name, w, edges, ids = NULL) {
  data <- people; data$w <- w / mean(w); x <- data[[name]]
  band <- if (is.factor(x)) factor(x, sort(levels(x))) else
    addNA(cut(x, c(-Inf, edges[[name]], Inf), right = FALSE), ifany = TRUE)
  counts <- tapply(data$w, list(band, data$left), sum)
  shares <- prop.table(counts, 2); woe <- log(shares[, "1"] / shares[, "0"])
  filled <- data[!is.na(x), ]
  fit <- crude(name, filled, ids)
  score <- round(fitted(fit), 10)
  area <- if (all(w == 1)) c(auc(filled$left, score, levels = 0:1, direction = "<")) else
    weighted_auc(filled$left, score, filled$w)
  list(cases = unname(rowSums(counts)), rate = unname(prop.table(counts, 1)[, "1"]),
       weight_of_evidence = unname(woe), information_value = sum((shares[, "1"] - shares[, "0"]) * woe),
       auc = max(area, 1 - area), odds_ratios = ratios(fit, steps[[name]]))
}
each <- function(...) sapply(names(steps), alone, ..., simplify = FALSE)

ones <- rep(1, nrow(people))
curve <- crude("age + I(age^2)", people, NULL)
answers <- list(
  plain = each(ones, even_edges),
  sampled = each(people$wt, weighted_edges, ~1),
  clustered = each(ones, even_edges, ~home),
  plan_p_value = chisq.test(people$plan, people$left)$p.value,
  per_doubling = ratios(crude("log2(income)", people, NULL), 1),
  blank = ratios(crude("is.na(income)", people, NULL), 1),
  along_curve = sapply(unname(quantile(people$age, 1:3 / 4)), function(age)
    exp(unname(diff(predict(curve, data.frame(age = age + 0:1))))))
)
writeLines(toJSON(answers, auto_unbox = TRUE, digits = I(13), pretty = TRUE), "screening.json")
