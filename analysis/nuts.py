"""Fit any design by NUTS: for snippet intercepts, and where importance weights fail."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from analysis.design import Design, Floats
from analysis.errors import NotConvergedError
from analysis.joint import joint_of, log_density, unfold
from analysis.posterior import Diagnostics, Posterior
from commons.progress import is_watched

with warnings.catch_warnings(action="ignore", category=FutureWarning):  # ArviZ announces version 1
    import arviz as az
    import nutpie
    from nutpie.compiled_pyfunc import from_pyfunc

CHAINS = 4
# (draws per chain, target acceptance). A run that has not converged is repeated with the next.
# Small samples are the ones that need the careful steps.
ATTEMPTS = ((700, 0.8), (2000, 0.9), (3000, 0.98), (3000, 0.999))
_TUNING = 400


def sample_until_converged(
    run: Callable[[dict[str, Any]], az.InferenceData], names: Sequence[str], seed: int
) -> tuple[az.InferenceData, Diagnostics]:
    """`run` gets nutpie's settings. Only `names` are diagnosed."""
    for draws, acceptance in ATTEMPTS:
        settings = {"draws": draws, "tune": _TUNING, "chains": CHAINS, "target_accept": acceptance}
        trace = run(settings | {"seed": seed + 1})
        checked = trace.posterior[list(names)]
        sizes = [az.ess(checked, method=method) for method in ("bulk", "tail")]
        diagnostics = Diagnostics(
            method="NUTS",
            draws=CHAINS * draws,
            effective_size=int(min(each.min() for size in sizes for each in size.values())),
            divergences=int(trace.sample_stats["diverging"].sum()),
            r_hat=round(float(max(each.max() for each in az.rhat(checked).values())), 4),
        )
        if diagnostics.converged:
            return trace, diagnostics
    raise NotConvergedError(
        f"The fit did not converge, so there are no estimates ({diagnostics}). "
        "Guesses from more participants usually cure this."
    )


def sample_by_nuts(design: Design, *, seed: int) -> Posterior:
    joint = joint_of(design)
    shape = (1 if design.lean is None else 2, len(design.participants))
    # Each chain's sums of the participants' effects and their squares. The draws would fill memory.
    sums: list[Floats] = []

    def recorder(*_: int) -> Callable[[Floats], dict[str, Floats]]:
        sums.append(own_sums := np.zeros((2, np.prod(shape))))
        draw = count()

        def record(point: Floats) -> dict[str, Floats]:
            effects, spreads, values, _ = unfold(joint, point)
            if next(draw) >= _TUNING:
                people = values[len(design.cells) :][: own_sums.shape[1]]
                own_sums[:] += people, people**2
            return {"effects": effects, "spreads": np.abs(spreads)}

        return record

    model = from_pyfunc(
        joint.size,
        lambda: partial(log_density, joint),
        recorder,
        expanded_names=(names := ["effects", "spreads"]),
        expanded_shapes=[(len(design.terms),), (len(design.spreads),)],
        expanded_dtypes=[np.dtype(float)] * 2,
        make_initial_point_fn=lambda seed: joint.start(np.random.default_rng(seed)),
    )
    trace, diagnostics = sample_until_converged(
        lambda settings: nutpie.sample(
            model, progress_bar=is_watched(), save_warmup=False, **settings
        ),
        names,
        seed,
    )
    effects, spreads = (np.concatenate(trace.posterior[name].to_numpy()) for name in names)
    totals = np.sort(sums[-CHAINS:], axis=0).sum(axis=0)  # the last run's, whichever started first
    means, squares = (each.reshape(shape).T for each in totals / diagnostics.draws)
    own = means, np.sqrt((squares - means**2).clip(min=0))
    named = dict(zip(design.spreads, spreads.T, strict=True))
    return Posterior(design, diagnostics, CHAINS, effects, named, own)
