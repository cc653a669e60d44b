"""Writes the simulated data that freeze.R reads: python tests/r_answers/simulate.py"""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import xl_logit
from xl_logit.stats.folds import folds

HERE = Path(__file__).parent


def customers(random, rows=600):
    data = pd.DataFrame(
        {
            "age": random.randint(18, 80, rows),
            "income": random.lognormal(10.5, 0.5, rows).round(2),
            "plan": random.choice(["Basic", "Gold", "Plus"], rows, p=[0.5, 0.2, 0.3]),
            "region": random.choice(["East", "North", "South"], rows, p=[0.45, 0.3, 0.25]),
            "autopay": random.binomial(1, 0.4, rows),
            "year": random.randint(2015, 2027, rows),
            "copies": random.randint(1, 5, rows),
        }
    )
    gold = data.plan == "Gold"
    log_odds = 6.5 - 0.04 * data.age - 0.5 * np.log(data.income) - 0.7 * data.autopay
    log_odds += gold * (0.05 * data.age - 2) + 0.5 * (data.region == "South")
    data["left"] = random.binomial(1, expit(log_odds))
    # These two repeat other columns.
    data["tier"] = np.where(gold, "Upper", np.where(data.age % 3, "Lower", "Middle"))
    data["born"] = data.year - data.age
    # Nobody referred by staff left.
    data["source"] = random.choice(["Advert", "Search"], rows, p=[0.6, 0.4])
    data.loc[data.index[data.left == 0][:6], "source"] = "Staff"
    data["trials"] = random.randint(1, 30, rows)
    data["events"] = random.binomial(data.trials, expit(log_odds))
    data["fold"] = np.argmax(list(folds(data.left.to_numpy() == 1, np.ones(rows))), axis=0)
    return data


def split_by_a_line(random, rows=40):
    data = pd.DataFrame(random.normal(size=(rows, 2)).round(3), columns=["a", "b"])
    return data.assign(y=(data.a + data.b > 0.2).astype(int))


def survey(random, households=120):
    """People of a household are alike, and the young and those who left were harder to reach."""
    household = np.repeat(np.arange(households), random.randint(1, 8, households))
    rows = len(household)
    data = pd.DataFrame({"home": household, "age": random.randint(18, 80, rows)})
    data["income"] = random.lognormal(10.5, 0.5, households).round(2)[household]
    data["plan"] = random.choice(["Basic", "Gold", "Plus"], rows, p=[0.5, 0.2, 0.3])
    log_odds = 1 - 0.04 * data.age + (data.plan == "Gold") + random.randn(households)[household]
    data["left"] = random.binomial(1, expit(log_odds))
    data["wt"] = (random.uniform(50, 150, rows) * (1 + data.left) * 40 / data.age).round(3)
    data["trials"] = random.randint(1, 9, rows)
    data["events"] = random.binomial(data.trials, expit(log_odds))
    model = xl_logit.fit(data, "left", "age", cluster="home")
    return data.assign(fold=model.siblings.folds.numbers)


if __name__ == "__main__":
    random = np.random.RandomState(2027)
    customers(random).to_csv(HERE / "customers.csv", index=False)
    split_by_a_line(random).to_csv(HERE / "split.csv", index=False)
    survey(random).to_csv(HERE / "survey.csv", index=False)
