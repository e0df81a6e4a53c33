"""The package as users install it: outside the checkout, with only its dependencies borrowed from here."""

import re
import subprocess
import sys
import sysconfig
import venv

import httpx
import pytest

from tests.server import Server

pytestmark = pytest.mark.once


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr


def wheel(checkout, folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=checkout)
    return next(folder.glob("*.whl"))


def git_url(checkout, folder):
    """Of a repository that holds what git would take from the checkout, committed or not."""
    run("git", "init", "--bare", repository := folder / "wozlab.git")
    git = ["git", "--git-dir", repository, "--work-tree", checkout, "-c", "user.name=test", "-c", "user.email=test"]
    run(*git, "add", "--all", cwd=checkout)
    run(*git, "commit", "--no-gpg-sign", "--message", "Everything", cwd=checkout)
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_runs_the_demo(source, pytestconfig, tmp_path):
    venv.create(environment := tmp_path / "environment", symlinks=True)
    packages = next(environment.glob("lib/python*/site-packages"))
    # A folder that is added in this way lends its packages, but not its link to the checkout.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    demo = Server(tmp_path, "demo", PYTHONPATH="")
    install = ["-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    run(environment / "bin/python", *install, source(pytestconfig.rootpath, tmp_path), cwd=tmp_path, env=demo.env)
    assert (packages / "wozlab/locale/es/LC_MESSAGES/django.mo").exists()
    # Shows that it is this copy which answers, and not the checkout.
    (packages / "wozlab/static/css/console.css").write_text("installed")

    demo.program = [environment / "bin/wozlab"]
    with demo, httpx.Client(base_url=demo.url, follow_redirects=True, timeout=60, trust_env=False) as client:
        assert client.get("/static/css/console.css").text == "installed"
        assert "Log in" in client.get("/console/").text
        assert client.get(re.findall(r"/join/\S+", demo.output)[-1]).status_code == 200
