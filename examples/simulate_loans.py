"""Makes loans.csv and next_month.csv: python examples/simulate_loans.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit


def applicants(random: np.random.RandomState, first: int, rows: int, online: float) -> pd.DataFrame:
    """`online` is the share who apply on the web. They are younger, and use more of their cards."""
    web = random.random_sample(rows) < online
    age = np.clip(19 + random.gamma(3, np.where(web, 5, 8)), 19, 80).astype(int)
    owns = random.random_sample(rows) < expit((age - 40) / 10)
    history = np.minimum(random.gamma(2.5, 3 * (age - 17) / 2.5), 12 * (age - 18)).round()
    return pd.DataFrame(
        {
            "LoanID": [f"L{number:05}" for number in range(first, first + rows)],
            "Channel": np.where(web, "Web", "Branch"),
            "Age": age,
            "Income": (random.lognormal(10.3, 0.45, rows) * (age / 35) ** 0.4)
            .round(-2)
            .astype(int),
            "Home": np.where(owns, "Own", random.choice(["Rent", "Family"], rows, p=[0.8, 0.2])),
            "CardUse": (100 * random.beta(np.where(web, 2, 1.2), 2.2)).round().astype(int),
            "LatePayments": random.negative_binomial(0.6, 0.55, rows),
            "HistoryMonths": pd.Series(history, dtype="Int64").mask(random.rand(rows) < 0.08),
            "Amount": random.lognormal(8.8, 0.6, rows).round(-2).astype(int),
        }
    )


def simulate(folder: Path) -> None:
    random = np.random.RandomState(7)
    loans = applicants(random, 1, 4_000, online=0.3)
    history = loans.HistoryMonths.astype(float)
    log_odds = (
        -2.5
        + 3.2 * (loans.CardUse / 100) ** 2
        + 0.6 * np.minimum(loans.LatePayments, 3)
        - 0.9 * np.log(loans.Income / 30_000)
        - 0.5 * (loans.Home == "Own")
        + (-0.45 * np.log((history + 6) / 40)).fillna(0.8)
    )
    loans.insert(1, "Year", np.sort(random.choice([2022, 2023, 2024, 2025], len(loans))))
    loans["Default"] = np.where(random.random_sample(len(loans)) < expit(log_odds), "Yes", "No")
    loans.to_csv(folder / "loans.csv", index=False, lineterminator="\n")
    later = applicants(random, 5_001, 600, online=0.65)
    later.to_csv(folder / "next_month.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    simulate(Path(sys.argv[1]))
