"""Writes what a user of this release might have stored, all of it made up: python -m tests.stores.make NAME

Run it once, with the code of a release that stores anything new. The zips of earlier releases are never rewritten.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from tests.server import Server
from tests.stores.reading import facts, installation, run_module
from tests.taggers import EDGES, QUICK, errands, save_encoder, save_jsonl

EXAMPLE = Path(__file__).parents[2] / "docs" / "example"
PLAYED = {"domains": ["plants.yaml"], "pay": {"per_turn": "0.10", "per_chat": "0.20", "per_rating": "0.05"}}
STUDIES = {
    "relay": PLAYED | {"dialogues": 12},
    "live": PLAYED | {"dialogues": 1},
    "live-eval": PLAYED | {"dialogues": 2, "systems": ["rule-based"], "reading_seconds": 0, "typing_speed": 999},
    "static-eval": {"dataset": "plants", "split": "train", "dialogues": 2, "raters": 1},
}
RUNS = {
    "kv-net": ("plants", {"size": 8, "attention_size": 8, "epochs": 3}),
    "row-pointer": ("plants", {"width": 16, "epochs": 3, "samples": 0}),
    "kabem": ("errands", QUICK | {"encoder": "encoder", "epochs": 3}),
}


def fill(site: Server):
    shutil.copy(EXAMPLE / "plants.yaml", site.folder)
    for kind, settings in STUDIES.items():
        (site.folder / "study.yaml").write_text(json.dumps({"name": kind, "kind": kind} | settings))
        site.run("study", "create", "study.yaml")
        site.run("study", "rehearse", kind, "--workers", 3, "--dropout", 0, "--pause", 0)
        if kind == "relay":
            site.run("study", "freeze", kind, "--as", "plants", "--simulated")
    save_encoder(site.folder / "encoder")
    (site.folder / "edges.tsv").write_text(EDGES)
    site.run("knowledge", "import", "edges.tsv")
    save_jsonl(site.folder / "errands.jsonl", errands())
    site.run("dataset", "import", "errands.jsonl", "--format", "jsonl", "--name", "errands")
    for model, (dataset, settings) in RUNS.items():
        site.run(
            "train", model, "--dataset", dataset, "--name", model, *(f"--set={k}={v}" for k, v in settings.items())
        )
    site.run("score", "row-pointer", "--dataset", "plants", "--protocol", "paper")
    run_module(site, "tests.stores.people")
    for format in ("jsonl", "kvret"):
        site.run("dataset", "export", "plants", "--format", format, "--out", f"store/{format}")


def main():
    with tempfile.TemporaryDirectory() as folder:
        site, store = installation(folder), Path(folder, "store")
        fill(site)
        site.run("backup", store / "backup.zip")
        shutil.copytree(site.home / "files", store / "home" / "files")
        site.run(
            "shell", "--command", "from django.db import connection as c; c.cursor().execute(\"VACUUM INTO 'db'\")"
        )
        shutil.move(site.folder / "db", store / "home" / "wozlab.sqlite3")
        (store / "facts.json").write_text(json.dumps(facts(site), indent=1))
        print(shutil.make_archive(str(Path(__file__).with_name(sys.argv[1])), "zip", store))


if __name__ == "__main__":
    main()
