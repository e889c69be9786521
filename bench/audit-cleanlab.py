# Ranks labels with cleanlab, three ways. Reads {labels, votes, cases} and writes label quality scores.
import json, sys
import numpy as np, pandas as pd
from cleanlab.multiannotator import get_label_quality_multiannotator
from cleanlab.rank import get_label_quality_scores
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold, cross_val_predict

given = json.load(sys.stdin)
labels, votes, cases = (np.array(given[key]) for key in ("labels", "votes", "cases"))
share = np.c_[1 - votes.mean(1), votes.mean(1)]
model = LogisticRegressionCV(Cs=[0.1, 0.3, 1], cv=3, scoring="neg_log_loss", max_iter=500)
folds = StratifiedKFold(10, shuffle=True, random_state=0)
learnt = cross_val_predict(model, np.c_[votes, pd.get_dummies(cases)], labels, cv=folds, method="predict_proba")
crowd = get_label_quality_multiannotator(pd.DataFrame(np.c_[labels, votes]), learnt, verbose=False)
json.dump({
    "cleanlab, vote shares": get_label_quality_scores(labels, share).tolist(),
    "cleanlab, CROWDLAB": crowd["detailed_label_quality"].iloc[:, 0].tolist(),
    "cleanlab, cross-validated model": get_label_quality_scores(labels, learnt).tolist(),
}, sys.stdout)
