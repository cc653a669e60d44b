"""`xl-logit score` as a whole command, in CPU time: python -m benchmarks.scoring [RELEASED]

RELEASED is a checkout of version 0.1.0. Without it, the comparisons with that version are skipped.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from benchmarks.shapes import simulate
from benchmarks.timing import show

HERE = Path(__file__).parents[1]
FITTED = 20_000
REPEATS = int(os.environ.get("REPEATS", "3"))


def cpu_seconds(checkout, *arguments):
    before = os.times()
    command = sys.executable, *arguments
    settings = os.environ | {"PYTHONPATH": str(checkout)}
    subprocess.run(command, check=True, cwd=checkout, env=settings, stdout=subprocess.DEVNULL)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def compare(work, commands, target):
    rounds = [[cpu_seconds(*command) for command in commands.values()] for _ in range(REPEATS)]
    show(work, dict(zip(commands, map(median, zip(*rounds, strict=True)), strict=True)), target)


def with_unused(rows, count):
    random, size = np.random.default_rng(0), len(rows)
    kinds = (
        lambda: random.normal(size=size).round(3),
        lambda: random.integers(0, 1000, size),
        lambda: random.choice(["north", "south", "east", "west"], size),
    )
    unused = pd.DataFrame({f"u{place}": kinds[place % 3]() for place in range(count)}, rows.index)
    return pd.concat([rows, unused], axis="columns")


def main(folder, released):
    data = simulate(FITTED + 1_000_000, 8, 4).round(3)
    fitted, new = data[:FITTED], data[FITTED:].drop(columns="y")
    fitted.to_csv(folder / "fitted.csv", index=False)
    new.to_csv(long := folder / "long.csv", index=False)
    with_unused(new[:50_000], 500).to_csv(wide := folder / "wide.csv", index=False)

    def scoring(checkout, source, output):
        report, program = folder / f"{checkout.name}.xlsx", (checkout, "-m", "xl_logit")
        if not report.exists():
            cpu_seconds(*program, "report", folder / "fitted.csv", "--outcome", "y", "-o", report)
        return *program, "score", report, source, "-o", folder / output, "--force"

    levels = OneHotEncoder(drop="first"), list(new.select_dtypes(exclude="number"))
    encoder = make_column_transformer(levels, remainder="passthrough")
    model = make_pipeline(
        encoder, LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    )
    (folder / "model").write_bytes(pickle.dumps(model.fit(fitted[new.columns], fitted.y)))
    script = HERE, "-m", "benchmarks.scoring_script", folder / "model", long, folder / "theirs.csv"
    commands = {"xl-logit": scoring(HERE, long, "ours.csv"), "pandas and scikit-learn": script}
    compare("1,000,000 x 12 to CSV", commands, target=2)
    answers = (pd.read_csv(folder / n, usecols=["Probability"]) for n in ("ours.csv", "theirs.csv"))
    assert np.allclose(*answers)
    shapes = ("1,000,000 x 12", long, 2), ("50,000 rows with 500 unused columns", wide, 3)
    for work, source, target in shapes if released else ():
        versions = {"xl-logit": HERE, "version 0.1.0": released}
        commands = {name: scoring(each, source, "scored.xlsx") for name, each in versions.items()}
        compare(f"{work} to xlsx", commands, target)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), Path(sys.argv[1]).absolute() if sys.argv[1:] else None)
