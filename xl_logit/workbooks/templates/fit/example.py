"""The simulated customers that fit.xlsx opens with."""

import math
from random import Random
from typing import Any

HEADERS = ("Churned", "Tenure", "Monthly charge", "Contract", "Support calls", "Autopay")
UNDECIDED = 20
"""So many of the last customers have no outcome yet."""
CONTRACTS = {"Monthly": 0.0, "One year": -1.0, "Two years": -1.9}
NEW_ROWS = (
    ("Customer", *HEADERS[1:]),
    ("A-101", 4, 85, "Monthly", 3, "No"),
    ("A-102", 38, 45, "Two years", 0, "Yes"),
    ("A-103", 15, None, "One year", 1, "Yes"),
)


def example_rows(count: int = 320) -> list[tuple[Any, ...]]:
    # Only Random.random is promised to give the same numbers in every version of Python.
    draw = Random(7).random
    rows: list[tuple[Any, ...]] = [(*HEADERS, "Customer")]
    for number in range(count):
        tenure, charge, calls = 1 + int(60 * draw()), 20 + int(90 * draw()), int(6 * draw() ** 2)
        contract = list(CONTRACTS)[int(3 * draw() ** 1.6)]
        autopay = draw() < 0.4
        log_odds = (
            CONTRACTS[contract] - 0.055 * tenure + 0.015 * charge + 0.35 * calls - 0.3 * autopay
        )
        churned = draw() < 1 / (1 + math.exp(-log_odds))
        outcome = _yes_no(churned) if number < count - UNDECIDED else None
        rows.append(
            (outcome, tenure, charge, contract, calls, _yes_no(autopay), f"C-{1001 + number}")
        )
    return rows


def _yes_no(answer: bool) -> str:
    return "Yes" if answer else "No"
