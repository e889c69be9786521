"""Sets mihenk's p-values and ranges on plain tables beside scipy's.

Usage: npm run build && python bench/results.py TABLE...   (tables with variant, case, run and score)
"""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
from scipy import stats

gaps = []
for path in sys.argv[1:]:
    table = pd.read_csv(path, dtype={"case": str})
    done = subprocess.run(["node", "dist/mihenk.js", "compare", path, "--json"], capture_output=True, text=True)
    for each in json.loads(done.stdout)["comparisons"]:
        sides = [table[table.variant == each[side]["variant"]].groupby("case").score for side in ("baseline", "candidate")]
        # Unequal repeats and shared inputs are counted in ways for which scipy has no test.
        if each["clusters"] != each["paired"]["cases"] and "cluster" not in table:
            continue
        moves = (sides[1].mean() - sides[0].mean()).dropna()
        if "cluster" in table:
            moves = moves.groupby(table.groupby("case").cluster.first()).sum()
        change = each["changes"]["score"]
        theirs = np.array(stats.ttest_1samp(moves, 0).confidence_interval()) * len(moves)
        ours = np.array(change["range"])
        range_gap = np.abs(np.clip(theirs, -change["assertions"], change["assertions"]) - ours).max()
        p_gap = np.nan
        if len({*sides[0].size(), *sides[1].size()}) == 1:
            changed = moves[moves.abs() > 1e-9].to_numpy()
            options = dict(permutation_type="samples", alternative="greater", n_resamples=100_000, batch=5000, rng=1)
            p_gap = abs(stats.permutation_test((changed,), np.sum, **options).pvalue - change["p"])
        gaps.append((range_gap, p_gap))

ranges, ps = np.array(gaps).T
print(f"{len(ranges)} ranges, at most {ranges.max():.1e} from scipy's t interval")
print(f"{np.isfinite(ps).sum()} p-values, at most {np.nanmax(ps):.4f} from scipy's permutation test")
