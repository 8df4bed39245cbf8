"""The compose file, a public site behind nginx, and backups."""

import json
import ssl
import subprocess
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed

from tests.end_to_end import servers
from tests.end_to_end.cluster import SECRETS, compose_config
from tests.end_to_end.pages import question
from tests.end_to_end.players import WebPlayer, receive
from tests.support import ROOT, manage

ACCOUNT = ("createsuperuser", "--noinput", "--username", "staff", "--email", "s@example.test")
PASSWORD = {"DJANGO_SUPERUSER_PASSWORD": "only for this test"}


def test_the_compose_file():
    services = json.loads(compose_config("--profile", "gpu").stdout)["services"]
    assert services.keys() == {
        "web",
        "web-2",
        "worker",
        "gpu-worker",
        "scheduler",
        "postgres",
        "redis",
    }
    assert all(service["healthcheck"]["test"] for service in services.values())
    published = {
        (name, port["host_ip"])
        for name, service in services.items()
        for port in service.get("ports", ())
    }
    assert published == {("web", "127.0.0.1"), ("web-2", "127.0.0.1")}
    assert "gpu-worker" not in json.loads(compose_config().stdout)["services"]
    for name in SECRETS:
        assert name in compose_config(secrets=SECRETS | {name: ""}).stderr


@pytest.fixture(scope="module")
def public(tmp_path_factory):
    """The shipped nginx configuration, with a certificate of the test's own."""
    folder, port = tmp_path_factory.mktemp("public"), servers.free_port()
    environment = {
        "BARSORBOTS_DATA": str(folder),
        "BARSORBOTS_URL": f"https://localhost:{port}",
        "BARSORBOTS_METRICS_TOKEN": "t0ken",
    }
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *names, *files],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    manage(*ACCOUNT, environment=environment | PASSWORD)
    with servers.site(environment, "--no-worker") as site:
        shipped = (ROOT / "deploy" / "nginx.conf").read_text()
        changes = {
            "443": f"127.0.0.1:{port}",
            "/etc/ssl/example.org": str(folder),
            "127.0.0.1:8000": site.url[7:],
            "server 127.0.0.1:8001;": "",
        }
        for old, new in changes.items():
            shipped = shipped.replace(old, new)
        temporary = "".join(
            f"{kind}_temp_path {folder};"
            for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; "
            f"events {{}} http {{ {temporary}\n{shipped} }}"
        )
        command = [servers.program("nginx"), "-p", folder, "-e", "stderr", "-c", "nginx.conf"]
        with servers.running(command, lambda _: servers.is_listening(port)):
            site.public, site.trust = (
                environment["BARSORBOTS_URL"],
                ssl.create_default_context(cafile=folder / "fullchain.pem"),
            )
            yield site


def test_the_deployment_check_is_clean(public):
    result = manage("check", "--deploy", "--fail-level", "WARNING", environment=public.environment)
    assert "no issues (0 silenced)" in result.stdout


def test_playing_and_signing_in_over_tls(public, browser):
    with browser.new_context(ignore_https_errors=True, base_url=public.public) as context:
        page, frames = context.new_page(), []
        page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda _: frames.append(socket.url)),
        )
        assert "max-age" in page.goto("/").headers["strict-transport-security"]
        page.get_by_role("button", name="Agree and play").click()
        question(page, 1)
        page.locator("[data-guess=real]").click()
        expect(page.locator("#verdict")).to_be_visible()
        assert frames[0].startswith("wss://")
        page.goto("/dashboard/studies/starter/")
        page.get_by_label("Username").fill("staff")
        page.get_by_label("Password").fill("only for this test")
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("link", name=f"{public.public}/studies/starter")).to_be_visible()
        secure = {cookie["name"]: cookie["secure"] for cookie in context.cookies()}
        assert secure == dict.fromkeys(["barsorbots_player", "csrftoken", "sessionid"], True)


def test_plain_http_other_hosts_and_metrics(public):
    inside, outside = (
        httpx.Client(base_url=public.url, trust_env=False),
        httpx.Client(base_url=public.public, verify=public.trust, trust_env=False),
    )
    token = {"Authorization": "Bearer t0ken"}
    assert inside.get("/studies/starter").headers["Location"] == f"{public.public}/studies/starter"
    assert outside.get("/", headers={"Host": "elsewhere.test"}).status_code == 400
    assert inside.get("/healthz").status_code == 200
    assert (
        inside.get("/metrics").status_code,
        outside.get("/metrics", headers=token).status_code,
    ) == (401, 404)
    metrics = inside.get("/metrics", headers=token).text
    assert 'barsorbots_stock{source="syllable",study="starter"} 600' in metrics
    assert "barsorbots_database_up 1" in metrics


def test_a_visitor_cannot_dodge_the_limits_by_naming_another_address(public):
    outside = httpx.Client(base_url=public.public, verify=public.trust, trust_env=False)
    tries = [
        outside.post("/admin/login/", headers={"X-Forwarded-For": f"203.0.113.{n}"})
        for n in range(14)
    ]
    assert (tries[0].status_code, tries[-1].status_code) == (403, 429)
    assert int(tries[-1].headers["Retry-After"]) > 0


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_large_bodies_are_refused_and_metrics_are_absent_by_default(site):
    player = WebPlayer(site)
    for path, size in (("/api/player", 5000), ("/dashboard/login", 300_000)):
        for body in (b"x" * size, iter([b"x" * (size // 2)] * 2)):
            assert player.http.post(path, content=body).status_code == 413
    assert player.http.get("/metrics").status_code == 404


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
def test_a_socket_that_floods_is_slowed_and_closed(site):
    (player := WebPlayer(site)).address = "203.0.113.9"
    statuses = []

    def flood():
        for _ in range(10_000):
            socket.send('{"action": "leaderboard"}')
            statuses.append(receive(socket, "status")["status"])

    with player.socket() as socket, pytest.raises(ConnectionClosed):
        flood()
    assert (statuses[0], statuses[-1]) == (200, 429)


def exported(environment, path):
    manage("export_guesses", "--output", path, environment=environment)
    return path.read_text()


def test_from_sqlite_to_postgresql_and_back_through_a_backup(tmp_path):
    first, last = ({"BARSORBOTS_DATA": str(tmp_path / name)} for name in ("first", "last"))
    manage(*ACCOUNT, environment=first | PASSWORD)
    with ExitStack() as stack:
        player = WebPlayer(stack.enter_context(servers.site(first, "--no-worker")))
        player.play([True, False, True])
        manage("backup", tmp_path / "one", environment=first)
        moved = {
            "BARSORBOTS_DATA": str(tmp_path / "moved"),
            "DATABASE_URL": stack.enter_context(servers.postgresql()),
        }
        assert "not a backup" in manage("restore", __file__, environment=moved, check=False).stderr
        manage("restore", tmp_path / "one", environment=moved)
        assert exported(moved, tmp_path / "b.csv") == exported(first, tmp_path / "a.csv")
        assert (
            "has players"
            in manage("restore", tmp_path / "one", environment=moved, check=False).stderr
        )

        player.http.base_url = (site := stack.enter_context(servers.site(moved, "--no-worker"))).url
        assert player.play([True])[0]["score"] == 3
        assert WebPlayer(site).play([True])[0]["score"] == 1
        manage("backup", tmp_path / "two", environment=moved)
        assert (
            "exists already"
            in manage("backup", tmp_path / "two", environment=moved, check=False).stderr
        )
        assert (tmp_path / "two").stat().st_mode & 0o077 == 0
        manage("restore", tmp_path / "two", environment=last)
        assert exported(last, tmp_path / "c.csv") == exported(moved, tmp_path / "b.csv")
    signs_in = "print(User.objects.get().check_password('only for this test'))"
    assert manage("shell", "-v0", "-c", signs_in, environment=last).stdout == "True\n"
