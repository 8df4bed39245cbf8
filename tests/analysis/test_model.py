import json

import numpy as np
import pytest

from analysis import model
from analysis.errors import AnalysisError
from analysis.report import as_text, summarise, write_report
from analysis.sample import choose_sample
from tests.analysis.conftest import simulated_guesses
from tests.support import manage, outside_data

# Median and 80% interval, in percent, from Bambi's NUTS on the paper's own sample.
REFERENCE = {
    "character": (64.1, 60.9, 67.3),
    "character-conditioned": (57.5, 53.2, 61.6),
    "syllable": (62.7, 58.7, 66.4),
    "syllable-conditioned": (49.5, 45.6, 53.1),
    "hierarchical": (54.7, 50.3, 58.8),
    "hierarchical-conditioned": (51.9, 47.9, 55.8),
}


def test_the_papers_result_is_reproduced(tmp_path):
    source = ["--input", outside_data("paper-guesses.csv"), "--preset", "paper"]
    fit = json.loads(
        manage("fit_authenticity_model", *source, "--output", tmp_path, "--json").stdout
    )
    assert (fit["guesses"], fit["participants"]) == (1832, 636)
    assert fit["formula"] == "correct ~ scale * conditioning + (1 | participant)"
    for name, expected in REFERENCE.items():
        found = [100 * fit["generators"][name][key] for key in ("median", "lower", "upper")]
        assert found == pytest.approx(expected, abs=0.5), name
    assert json.loads((tmp_path / "summary.json").read_text()) == fit
    assert (tmp_path / "figure1.png").read_bytes().startswith(b"\x89PNG")


def test_known_accuracies_of_other_generators_are_recovered(tmp_path):
    truth = {"zeta": 0.3, r"$\costly$": 0.85, "alpha": 0.6}
    sample = choose_sample(simulated_guesses(truth, participants=60, each=6))
    posterior = model.fit(sample)
    for name, accuracy in truth.items():
        low, high = np.quantile(posterior.accuracy[name], [0.005, 0.995])
        assert accuracy - 0.2 < low < accuracy < high < accuracy + 0.2
    summary = summarise(sample, posterior)
    assert "0 + generator" in as_text(summary)
    assert all(
        (tmp_path / name).stat().st_size for name in write_report(summary, posterior, tmp_path)
    )


def test_a_fit_that_has_not_converged_gives_no_estimates(monkeypatch):
    monkeypatch.setattr(model, "ATTEMPTS", ((20, 0.8),))
    sample = choose_sample(simulated_guesses({"a": 0.5, "b": 0.7}, participants=5, each=3))
    with pytest.raises(AnalysisError, match="did not converge"):
        model.fit(sample)
