"""The services of deploy/compose.yaml as plain processes, behind Caddy with deploy/Caddyfile."""

import json
import secrets
import shlex
import shutil
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import yaml

from tests.backends import Redis, free_port
from tests.server import WOZLAB, Server, eventually, scratch_database

DEPLOY = Path(__file__).parents[2] / "deploy"
SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
MODEL_STUDY = {
    "kind": "live-eval",
    "seed": 0,
    "systems": ["rule-based"],
    "dialogues": 2,
    "reading_seconds": 0,
    "typing_speed": 999,
}

pytestmark = [pytest.mark.postgres, pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")]


@contextmanager
def running(command, env, log):
    with log.open("w") as output, subprocess.Popen(command, env=env, stdout=output, stderr=output) as process:
        try:
            yield
        finally:
            process.terminate()


def compose_commands(port):
    caddyfile = shlex.quote(str(DEPLOY / "Caddyfile"))
    proxy = SERVICES["proxy"]["command"]
    yield "proxy", [part.replace("$$", "$").replace("/etc/caddy/Caddyfile", caddyfile) for part in proxy]
    for name in ("web", "workers", "beat", "train"):
        command = SERVICES[name]["command"].replace("${WEB_PROCESSES:-2}", "2").replace("0.0.0.0", "127.0.0.1")
        yield name, [*WOZLAB, *shlex.split(command), "--port", str(port)]


def healthy(url, authority):
    with suppress(httpx.TransportError, OSError):
        return httpx.get(f"{url}/healthz", verify=ssl.create_default_context(cafile=authority), trust_env=False)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, upstream = tmp_path_factory.mktemp("deployment"), free_port()
    url, authority = f"https://localhost:{free_port()}", folder / "caddy/pki/authorities/local/root.crt"
    site = Server(folder, WOZLAB_URL=url, WOZLAB_SECRET_KEY=secrets.token_urlsafe(50), SSL_CERT_FILE=str(authority))
    proxy = {
        # As a browser's address bar gives it.
        "WOZLAB_URL": f"{url}/",
        "CADDY_OPTIONS": "auto_https disable_redirects\ndefault_bind 127.0.0.1",
        "WOZLAB_UPSTREAM": f"127.0.0.1:{upstream}",
        "XDG_DATA_HOME": str(folder),
        "XDG_CONFIG_HOME": str(folder),
    }
    with ExitStack() as stack:
        site.env["DATABASE_URL"] = stack.enter_context(scratch_database(site.env["DATABASE_URL"]))
        site.env["REDIS_URL"] = stack.enter_context(Redis()).url
        for name, command in compose_commands(upstream):
            stack.enter_context(running(command, site.env | proxy, folder / f"{name}.log"))
        site.health = eventually(lambda: (answer := healthy(url, authority)) and answer.is_success and answer, 240)
        yield site


def test_chats_with_people_and_a_model_pass_through_the_proxy_and_two_web_processes(site):
    for name, settings in {"people": {"kind": "live", "dialogues": 4, "seed": 0}, "model": MODEL_STUDY}.items():
        (site.folder / "study.yaml").write_text(json.dumps({"name": name} | settings))
        assert site.json("study", "create", "study.yaml")["url"].startswith(site.env["WOZLAB_URL"])
        played = site.json("study", "rehearse", name, "--dropout", 0, "--url", site.env["WOZLAB_URL"])
        assert played["dialogues"]["complete"] == played["dialogues"]["target"]
        assert played["turns_acknowledged"] == played["turns_stored"] > 0


def test_the_doctor_and_djangos_deployment_check_find_nothing(site):
    site.run("check", "--deploy", "--fail-level", "WARNING")
    assert eventually(lambda: site.run("doctor", check=False).returncode == 0)


def test_no_two_services_build_one_tag():
    tags = [service.get("image", name) for name, service in SERVICES.items() if "build" in service]
    assert len(set(tags)) == len(tags) == 5
