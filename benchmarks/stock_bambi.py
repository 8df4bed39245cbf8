"""The baseline: the paper's model as a researcher would write it, on a table ready to fit."""

import json
import sys
from pathlib import Path

import bambi as bmb
import pandas as pd

if __name__ == "__main__":
    data = pd.read_csv(sys.argv[1])
    data["scale"] = data["generator"].str.removesuffix("-conditioned")
    data["conditioning"] = (data["scale"] != data["generator"]).astype(int)
    data["correct"] = data["correct"].astype(int)
    groups = [name for name in ("participant", "snippet") if name in data]
    spread = bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfCauchy", beta=1))
    priors = {
        "Intercept": bmb.Prior("Normal", mu=0, sigma=5),
        "common": bmb.Prior("Normal", mu=0, sigma=2),
        **{f"1|{name}": spread for name in groups},
    }
    formula = " + ".join(["correct ~ scale * conditioning", *(f"(1 | {g})" for g in groups)])
    model = bmb.Model(formula, data, family="bernoulli", priors=priors, categorical=groups)
    trace = model.fit(chains=4, inference_method="nutpie", random_seed=1)
    cells = data.drop_duplicates("generator")
    model.predict(trace, data=cells, include_group_specific=False)
    ends = trace.posterior["p"].quantile([0.1, 0.5, 0.9], ["chain", "draw"]).to_numpy().T.tolist()
    Path(sys.argv[2]).write_text(json.dumps(dict(zip(cells["generator"], ends, strict=True))))
