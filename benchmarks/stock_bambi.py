"""The baseline: the paper's model as a researcher would write it, on a table ready to fit."""

import sys

import arviz as az
import bambi as bmb
import pandas as pd

if __name__ == "__main__":
    data = pd.read_csv(sys.argv[1])
    data["scale"] = data["generator"].str.removesuffix("-conditioned")
    data["conditioning"] = (data["scale"] != data["generator"]).astype(int)
    data["correct"] = data["correct"].astype(int)
    priors = {
        "Intercept": bmb.Prior("Normal", mu=0, sigma=5),
        "common": bmb.Prior("Normal", mu=0, sigma=2),
        "1|participant": bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfCauchy", beta=1)),
    }
    formula = "correct ~ scale * conditioning + (1 | participant)"
    model = bmb.Model(formula, data, family="bernoulli", priors=priors)
    print(az.summary(model.fit(chains=4, inference_method="nutpie", random_seed=0)))
