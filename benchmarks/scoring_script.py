"""What an analyst would write with pandas and scikit-learn: scoring_script.py MODEL NEW OUT"""

import pickle
import sys
from pathlib import Path

import pandas as pd

if __name__ == "__main__":
    model, new, out = map(Path, sys.argv[1:])
    rows = pd.read_csv(new)
    rows["Probability"] = pickle.loads(model.read_bytes()).predict_proba(rows)[:, 1]
    rows["Decision"] = (rows.Probability >= 0.5).astype(int)
    rows["Rank"] = rows.Probability.rank(ascending=False, method="min").astype(int)
    rows["Decile"] = (rows.Rank - 1) * 10 // len(rows) + 1
    rows.to_csv(out, index=False)
