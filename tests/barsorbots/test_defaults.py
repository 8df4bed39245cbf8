import subprocess
import sys

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import call_command

from barsorbots.data_folder import secret_key_in
from barsorbots.management.commands import serve
from tests.game.conftest import make_study
from tests.support import ROOT


def test_each_data_folder_gets_a_private_key_of_its_own(tmp_path):
    key = secret_key_in(tmp_path)
    assert len(key) >= 50
    assert secret_key_in(tmp_path) == key != settings.SECRET_KEY
    assert (tmp_path / "secret_key").stat().st_mode & 0o077 == 0


def test_serve_listens_on_loopback():
    assert serve.Command().create_parser("manage.py", "serve").parse_args([]).host == "127.0.0.1"


def test_there_is_no_staff_account(db):
    assert not User.objects.exists()


def test_pages_have_a_strict_policy_and_a_protected_cookie(db, client):
    make_study()
    for path in ("/", "/admin/login/", "/missing"):
        policy = client.get(path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert {source for rule in policy.split(";") for source in rule.split()[1:]} == {
            "'self'",
            "'none'",
        }
    cookie = client.cookies["barsorbots_player"]
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    assert client.get("/", headers={"Host": "elsewhere.test"}).status_code == 400


def test_health_waits_for_a_playable_study(db, client):
    assert client.get("/healthz").status_code == 503
    make_study("empty", stock=0)
    assert client.get("/healthz").status_code == 503
    make_study()
    assert client.get("/healthz").status_code == 200


def test_no_migration_is_missing(db, capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out


def test_a_web_process_has_debug_off_and_loads_no_heavy_library():
    script = (
        "import sys, barsorbots.asgi, barsorbots.urls, barsorbots.management.commands.serve as s;"
        "print(s.settings.DEBUG, {'torch', 'pymc', 'pandas'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert output.strip() == "False set()"
