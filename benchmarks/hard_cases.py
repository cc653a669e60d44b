"""`fit` and `report` on the inputs that are hardest for them, beside the released version.

Name some to run only those: python -m benchmarks.hard_cases separated wide
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.released import CHECKOUT, cost, unpack_release
from benchmarks.shapes import simulate
from benchmarks.timing import show


def tiny_levels(rows):
    """One category of 198 levels, half of which have two rows each."""
    random = np.random.default_rng(1)
    codes = np.append(99 + np.arange(198) // 2, random.integers(0, 99, rows - 198))
    return simulate(rows, 4).round(2).assign(g=[f"L{code}" for code in random.permutation(codes)])


def rare_levels():
    """Three categories with long tails, as jobs, towns and makes have."""
    table, random = simulate(5_000, 8, 3).round(2), np.random.default_rng(2)
    for name, levels in (("job", 40), ("town", 120), ("make", 60)):
        shares = np.arange(1, levels + 1) ** -1.5
        table[name] = [f"{name} {c}" for c in random.choice(levels, 5_000, p=shares / shares.sum())]
    return table


def million(*, lone_row):
    table = simulate(1_000_000, 8, 3).round(3)
    if lone_row:
        table.loc[500, "g1"] = "lone"
    return table


# For each: the command, the table, and how many times as fast as the release it should be.
CASES = {
    "separated": ("fit", lambda: simulate(300, 200).round(1), 10),
    "tiny_levels": ("fit", partial(tiny_levels, 2_000), 10),
    "tiny_levels_20000": ("fit", partial(tiny_levels, 20_000), 10),
    "rare_levels": ("report", rare_levels, 10),
    "wide": ("fit", lambda: simulate(10_000, 499).round(3), 5),
}
TABLES = {name: table for name, (_, table, _) in CASES.items()} | {
    "lone_row": partial(million, lone_row=True),
    "no_lone_row": partial(million, lone_row=False),
    "workbook": lambda: simulate(1_000_000, 18, 3).round(3),
}


def write(name, path):
    table = TABLES[name]()
    if path.suffix == ".csv":
        table.to_csv(path, index=False)
    else:
        table.to_excel(path, index=False, engine="xlsxwriter")


def arguments(folder, name, command="fit", suffix="csv"):
    path = folder / f"{name}.{suffix}"
    # A child's peak memory starts at this process's size, so the table is made elsewhere.
    with ProcessPoolExecutor(1) as elsewhere:
        elsewhere.submit(write, name, path).result()
    output = ["-o", folder / "report.xlsx", "--force"] if command == "report" else []
    return command, path, "--outcome", "y", *output


def beside_release(folder, release, name):
    command, _, target = CASES[name]
    given = arguments(folder, name, command)
    versions = {"xl-logit": CHECKOUT, "released": release}
    times = {label: cost(version, *given).cpu_seconds for label, version in versions.items()}
    show(f"CPU time of {command}, {name}", times, target)


def lone_row(folder, release):
    given = arguments(folder, "lone_row")
    ours, theirs = (cost(version, *given).cpu_seconds for version in (CHECKOUT, release))
    usual = cost(CHECKOUT, *arguments(folder, "no_lone_row")).cpu_seconds
    print(
        f"A level of one row in 1,000,000: {ours / usual:.2f} times the CPU time without it "
        f"(target 1.5). In s: with {ours:.1f}, without {usual:.1f}, released with {theirs:.1f}"
    )


def workbook(folder, release):
    given = arguments(folder, "workbook", suffix="xlsx")
    ours, theirs = (cost(version, *given).peak_megabytes for version in (CHECKOUT, release))
    print(
        f"An xlsx of 1,000,000 x 22: {ours / theirs:.2f} of the memory (target 0.5). "
        f"In MB: xl-logit {ours:,.0f}, released {theirs:,.0f}"
    )


def main():
    runs = {name: partial(beside_release, name=name) for name in CASES}
    runs |= {"lone_row": lone_row, "workbook": workbook}
    with tempfile.TemporaryDirectory() as folder:
        release = unpack_release(Path(folder))
        for name in sys.argv[1:] or runs:
            runs[name](Path(folder), release)


if __name__ == "__main__":
    main()
