"""Every other feature at a usual size and at ten times the rows."""

import tempfile
from operator import attrgetter
from pathlib import Path

import xl_logit
from benchmarks.shapes import simulate
from benchmarks.timing import seconds
from xl_logit.options import Reading, Stakes
from xl_logit.scoring import read_and_score
from xl_logit.workbooks.report.new_scores import build_scored

SIZES = (10_000, 100_000)
RESULTS = ("effect_tests", "cross_validated", "marginal_effects", "influence", "notes")


def measure(rows, folder):
    table = simulate(rows, 8, 4)
    separated = table.assign(
        g0=table.g0.mask(table.index.isin(table.index[table.y == 0][:3]), "rare")
    )
    report, data = Path(folder, f"{rows}.xlsx"), Path(folder, f"{rows}.csv")
    table.to_csv(data, index=False)

    def fit(source=table, **options):
        return xl_logit.fit(source, "y", **options)

    def score():
        scoring = read_and_score(report, data, Stakes(), Reading())
        build_scored(scoring).save(Path(folder, "scored.xlsx"), force=True)

    calls = {
        "fit": lambda: fit().terms,
        "fit from CSV": lambda: fit(data).terms,
        "Firth's method": lambda: fit(method="firth").terms,
        "separation: test, Firth, limits": lambda: fit(separated).terms,
        "profile limits": lambda: fit(intervals="profile").terms,
        "robust limits": lambda: fit(intervals="robust").terms,
        **{name.replace("_", " "): lambda name=name: attrgetter(name)(fit()) for name in RESULTS},
        "summary": lambda: fit().summary(),
        "summary under separation": lambda: fit(separated).summary(),
        "predict": lambda: fit().predict(table),
        "report": lambda: xl_logit.write_report(fit(), report, force=True),
        "score": score,
    }
    return {name: min(seconds(call), seconds(call)) for name, call in calls.items()}


def main():
    with tempfile.TemporaryDirectory() as folder:
        usual, large = (measure(rows, folder) for rows in SIZES)
    print("Seconds, the fit included, for 8 numbers and 4 categories at 10,000 and 100,000 rows")
    for name, taken in usual.items():
        print(f"  {name:32}{taken:7.3f}{large[name]:8.3f}")


if __name__ == "__main__":
    main()
