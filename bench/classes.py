"""scikit-learn's figures and cleanlab's ranking for bench/classes.ts, which sends JSON on standard input."""

import json
import sys

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.metrics import cohen_kappa_score, f1_score, precision_recall_fscore_support


def figures(expected, given, classes):
    known = dict(labels=classes, zero_division=0)
    precision, recall, _, _ = precision_recall_fscore_support(expected, given, **known)
    macro = f1_score(expected, given, average="macro", **known)
    return [*precision, *recall, macro, cohen_kappa_score(expected, given)]


def rankings(labels, votes):
    """Each case's votes, smoothed a little, are its predicted probabilities."""
    classes = sorted(set(labels))
    chances = np.array([[own.count(name) + 0.01 for name in classes] for own in votes])
    chances /= chances.sum(axis=1, keepdims=True)
    given = np.array([classes.index(name) for name in labels])
    methods = ["self_confidence", "normalized_margin"]
    return {m: np.argsort(get_label_quality_scores(given, chances, method=m), kind="stable").tolist() for m in methods}


job = json.load(sys.stdin)
print(json.dumps([{"figures": figures, "rankings": rankings}[job["name"]](*each) for each in job["calls"]]))
