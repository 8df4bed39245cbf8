"""The fit as a researcher runs it, and the files that it leaves."""

import csv
import json

import numpy as np
import pytest

from analysis import model
from analysis.errors import NotConvergedError
from analysis.nuts import az
from analysis.report import analyse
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


def fit(*options):
    return json.loads(manage("fit_authenticity_model", *options, "--json").stdout)


def table(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_papers_result_is_reproduced(tmp_path):
    found = fit(
        "--input", outside_data("paper-guesses.csv"), "--preset", "paper", "--output", tmp_path
    )
    assert (found["guesses"], found["participants"]) == (1832, 636)
    assert found["formula"] == "correct ~ scale * conditioning + (1 | participant)"
    for name, expected in REFERENCE.items():
        ends = [100 * found["generators"][name][key] for key in ("median", "lower", "upper")]
        assert ends == pytest.approx(expected, abs=0.5), name
    changes = [100 * found["conditioning"][name]["median"] for name in ("character", "syllable")]
    assert changes == pytest.approx([-6.7, -13.4], abs=0.5)
    assert json.loads((tmp_path / "summary.json").read_text()) == found
    assert (tmp_path / "figure1.png").read_bytes().startswith(b"\x89PNG")

    medians = [each["median"] for each in found["generators"].values()]
    assert [float(row["median"]) for row in table(tmp_path, "accuracy")] == medians
    draws = (
        az.from_netcdf(tmp_path / "posterior.nc").posterior["accuracy"].sel(source=list(REFERENCE))
    )
    assert draws.median(["chain", "draw"]).to_numpy() == pytest.approx(medians, abs=1e-4)
    near = (np.abs(draws - 0.5) <= 0.05).mean(["chain", "draw"]).to_numpy()
    assert near == pytest.approx([g["near_chance"] for g in found["generators"].values()], abs=1e-4)


def test_names_stay_text_in_every_file(tmp_path):
    names = {"<script>x</script>": 0.3, r"$\costly$ & 5%_": 0.8, "=1+1": 0.6}
    guesses = simulated_guesses(names, participants=20, each=3)
    analyse(choose_sample(guesses.assign(participant="@" + guesses["participant"])), tmp_path)
    assert "<script" not in (tmp_path / "report.html").read_text()
    assert r"\$\textbackslash{}costly\$ \& 5\%\_" in (tmp_path / "tables/accuracy.tex").read_text()
    assert "'=1+1" in [row["name"] for row in table(tmp_path, "accuracy")]
    assert table(tmp_path, "participants")[0]["participant"] == "'@p0"


def test_a_side_model_that_does_not_converge_gives_a_reason_and_no_estimates(tmp_path, monkeypatch):
    def fit_only_accuracy(design, fit_design=model.fit_design, **options):
        if design.lean is not None:
            raise NotConvergedError("It did not converge.")
        return fit_design(design, **options)

    monkeypatch.setattr(model, "fit_design", fit_only_accuracy)
    guesses = simulated_guesses({"a": 0.6, "": 0.6}, participants=20, each=3)
    assert analyse(choose_sample(guesses), tmp_path)["detection"] is None
    assert "It did not converge." in (tmp_path / "report.html").read_text()


def test_a_second_fit_leaves_nothing_of_the_first(tmp_path):
    def files(folder, accuracies):
        analyse(choose_sample(simulated_guesses(accuracies, participants=20, each=3)), folder)
        return {
            p.relative_to(folder): p.read_bytes() for p in folder.rglob("*.*") if p.suffix != ".nc"
        }

    files(tmp_path / "used", {"a": 0.6, "a-conditioned": 0.5, "": 0.6})
    assert files(tmp_path / "used", {"a": 0.6}) == files(tmp_path / "new", {"a": 0.6})
    assert [path.name for path in (tmp_path / "used").glob("*.nc")] == ["posterior.nc"]


def test_a_formula_can_use_any_column_and_counts_the_rounds_that_lack_it(tmp_path):
    guesses = simulated_guesses({"a": 0.5, "": 0.5}, participants=30, each=10)
    rng = np.random.default_rng(0)
    guesses["Age"] = rng.normal(size=len(guesses)).round(2)
    guesses["correct"] = rng.random(len(guesses)) < 1 / (1 + np.exp(-guesses["Age"]))
    guesses.loc[:9, "Age"] = None
    guesses.to_csv(path := tmp_path / "guesses.csv", sep=";", decimal=",", index=False)
    formula = "correct ~ age + truth + (1 | participant)"
    custom = fit("--input", path, "--formula", formula, "--output", tmp_path)["custom"]
    assert (custom["guesses"], custom["incomplete"], custom["family"]) == (590, 10, "bernoulli")
    assert list(custom["estimates"]) == [
        "Intercept",
        "age",
        "truth[generated]",
        "1|participant_sigma",
    ]
    assert custom["estimates"]["age"]["median"] == pytest.approx(1, abs=0.25)
    assert "age" in az.from_netcdf(tmp_path / "posterior_custom.nc").posterior
