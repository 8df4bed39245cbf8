import pytest
from django.core.management import CommandError

from barsorbots.stocking import StaleStockError, Stock
from game.export import round_rows
from game.models import Round, Study
from tests.game.conftest import ApiPlayer, make_study
from tests.texts import made_up, write_snippets

CONFIGURE = ("configure_study", "--study", "starter")


def test_settings_freeze_at_the_first_guess_and_a_clone_can_change_them(run, clock):
    make_study(completion_code="")
    (player := ApiPlayer()).start()
    assert run(*CONFIGURE, "--seconds", 30)["design"]["round_seconds"] == 30
    assert player.start()["round"]["remaining_ms"] == 30_000
    player.answer()
    for _ in range(2):
        with pytest.raises(CommandError, match="froze"):
            run(*CONFIGURE, "--seconds", 5)
        player.post("studies/starter/withdraw")
    copy = run("clone_study", "--study", "starter", "--to", "copy", "--rounds", 3)
    assert (copy["status"], copy["design"]["round_seconds"], copy["design"]["rounds"]) == (
        "draft",
        30,
        3,
    )
    original, clone = (
        list(
            s.snippets.order_by("number").values_list("number", "text", "credit", "generator__name")
        )
        for s in Study.objects.all()
    )
    assert original == clone


def test_a_researchers_trial_games_are_never_counted(run, admin_user):
    study, player = make_study(status="draft"), ApiPlayer("missing")
    player.client.force_login(admin_user)
    player.slug = "starter"
    player.client.get(study.path)
    assert player.play([True, True])["score"] == 2
    assert list(round_rows(study)) == []
    run(*CONFIGURE, "--status", "live")
    assert (Round.objects.count(), player.leaderboard()) == (0, [])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--no-feedback"], "sudden_death"),
        (["--rounds", 0], "rounds"),
        (["--completion-code", "a b"], "code alone"),
        (["--retire", 999], "no snippet 999"),
    ],
)
def test_unusable_settings_are_refused(run, options, message):
    make_study()
    with pytest.raises(CommandError, match=message):
        run(*CONFIGURE, *options)


def test_a_study_without_both_kinds_of_text_cannot_launch(run, tmp_path):
    run(
        "import_study",
        write_snippets(tmp_path / "a.csv", real=["a"]),
        "--study",
        "starter",
        "--draft",
    )
    with pytest.raises(CommandError, match="needs real texts and generated"):
        run(*CONFIGURE, "--status", "live")


def test_a_change_of_presentation_reaches_every_text(run, tmp_path):
    run(
        "import_study",
        write_snippets(tmp_path / "a.csv", real=["Oh Shit"], m=["B"]),
        "--study",
        "starter",
    )
    run(*CONFIGURE, "--no-lower-case", "--masking", "explicit")
    assert sorted(Study.objects.get().snippets.values_list("text", flat=True)) == ["B", "Oh S***"]


def test_a_retired_snippet_is_dealt_no_more_and_its_rounds_stay(run, clock):
    study = make_study(stock=6)
    ApiPlayer().play([True])
    [first, _] = round_rows(study)
    run(*CONFIGURE, "--retire", first["snippet"])
    for _ in range(10):
        ApiPlayer().play([True] * 4)
    assert [row["snippet"] for row in round_rows(study)].count(first["snippet"]) == 1
    alpha = study.snippets.filter(generator__name="alpha").values_list("number", flat=True)
    with pytest.raises(CommandError, match="last text"):
        run(*CONFIGURE, "--retire", *alpha)


def test_only_a_draft_can_be_deleted(db, admin_client):
    for status in ("draft", "live", "closed"):
        make_study(status, status=status)
        admin_client.post(f"/dashboard/studies/{status}/delete")
    assert sorted(Study.objects.values_list("slug", flat=True)) == ["closed", "live"]


def test_two_changes_at_once_do_not_overwrite_each_other(db):
    make_study()
    first, second = Stock(Study.objects.get()), Stock(Study.objects.get())
    first.save()
    with pytest.raises(StaleStockError):
        second.save()


def test_the_test_stays_fair_as_stock_of_another_shape_is_added(run, tmp_path):
    sources = {"real": made_up(3000, words=(2, 12)), "model": made_up(300, words=(3, 6), seed=1)}
    run("import_study", write_snippets(tmp_path / "a.csv", **sources), "--study", "starter")
    ApiPlayer().play([True])
    run(
        "import_study",
        write_snippets(tmp_path / "b.csv", model=made_up(600, words=(7, 11), seed=2)),
        "--study",
        "starter",
    )
    audit = run("audit_study")
    assert (audit["warnings"], audit["generators"]["model"]["dealt"]) == ([], 900)
    assert audit["shape_accuracy"] < 0.55
    matched = Study.objects.get().snippets.filter(matched_to__isnull=False)
    before = Round.objects.count()
    ApiPlayer().play([True] * 30)
    later = Round.objects.order_by("dealt_at")[before:]
    assert all(each.snippet.generator or each.snippet in matched for each in later)


def test_the_audit_names_every_kind_of_fault(run, tmp_path):
    real, short = made_up(60, words=(8, 9)), made_up(30, words=(2, 3), seed=1)
    file = write_snippets(
        tmp_path / "a.csv", real=real, model=[*short, short[0], real[0] + " more"]
    )
    assert "too small" in run("import_study", file, "--study", "starter", "--draft")["warnings"][0]
    audit = run("audit_study")
    model = audit["generators"]["model"]
    assert audit["shape_accuracy"] > 0.9
    assert "words" in [tell["feature"] for tell in model["tells"]]
    assert (model["duplicate_snippets"], model["copied_snippets"], model["thin"]) == (
        [61],
        [91],
        True,
    )
    assert len(audit["warnings"]) == 4
