"""Every benchmark, or those named: python -m benchmarks [fitting processes ...]

Run it in the checkout, on a quiet machine, with the extras `test` and `benchmark` installed.
"""

import subprocess
import sys

NAMES = (
    "fitting",
    "worksheet",
    "processes",
    "hard_cases",
    "recalculation",
    "template_recalculation",
    "features",
    "finding",
    "broken_feeds",
    "scoring",
    "spark",
)

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"Choose from {', '.join(NAMES)}.")
    print(f"\n== {name}", flush=True)
    # Each in its own process, so that none inherits the memory of the one before.
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
