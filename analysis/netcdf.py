"""A posterior as a NetCDF file that `arviz.from_netcdf` opens."""

from pathlib import Path

import h5netcdf
import h5py
import numpy as np

from analysis.posterior import Posterior
from commons.writing import replacing


def write_posterior(posterior: Posterior, path: Path) -> None:
    """Importing ArviZ to write its own layout would take longer than the fit."""
    design = posterior.design
    labels = {
        "chain": np.arange(posterior.chains),
        "draw": np.arange(len(posterior.effects) // posterior.chains),
        "term": np.array(list(design.terms)),
        "source": np.array(design.cells),
    }
    variables = {
        "effects": (("term",), posterior.effects),
        "accuracy": (("source",), np.column_stack(list(posterior.accuracy.values()))),
        **{f"{name}_spread": ((), draws) for name, draws in posterior.spreads.items()},
    }
    with replacing(path) as partial, h5netcdf.File(partial, "w") as file:
        group = file.create_group("posterior")
        group.attrs.update(formula=design.formula, method=posterior.diagnostics.method)
        group.dimensions = {name: len(values) for name, values in labels.items()}
        for name, values in labels.items():
            text = values.dtype.kind == "U"
            kind = h5py.string_dtype() if text else values.dtype
            group.create_variable(name, (name,), kind)[:] = values.astype(object if text else int)
        for name, (axes, draws) in variables.items():
            by_chain = draws.reshape(posterior.chains, -1, *draws.shape[1:])
            group.create_variable(name, ("chain", "draw", *axes), data=by_chain)
