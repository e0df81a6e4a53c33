"""How soon a trained model answers 100 Drivers while another run trains.

    python benchmarks/replies.py kvret_dataset_public.zip --json

Starts its own PostgreSQL and Redis. The study's deliberate delay is set to nothing.
"""

import argparse
import asyncio
import json
import random
import tempfile
import time
from pathlib import Path
from statistics import quantiles
from typing import Any

from benchmarks.load.wozlab_chats import Seated, consent, open_study, take_seat, turn
from tests.backends import Postgres
from tests.server import Server, eventually

SAYINGS = ["Where is the nearest coffee shop?", "What is the address?", "How is the traffic on the way?", "Thank you."]
DRIVER_EVERY = 10
"""Seconds, so that a chat has a turn every 5."""


async def ask(seat: Seated, text: str) -> None:
    await seat.socket.send(json.dumps(turn(text)))
    while (frame := json.loads(await seat.socket.recv())).get("role") != "assistant":
        assert not frame.get("closed"), frame


async def drive(seat: Seated, delays: list[float]) -> None:
    first = time.perf_counter() + random.uniform(0, DRIVER_EVERY)
    for number, text in enumerate(SAYINGS):
        await asyncio.sleep(first + number * DRIVER_EVERY - time.perf_counter())
        sent = time.perf_counter()
        await ask(seat, text)
        delays.append(time.perf_counter() - sent)


async def measure(server: Server, options: argparse.Namespace) -> dict[str, Any]:
    def state() -> str:
        return next(run["state"] for run in server.json("run", "list") if run["name"] == "busy")

    server.run("dataset", "import", options.corpus.resolve(), "--format", "kvret", "--name", "kvret")
    changes = [f"--set={change}" for change in (f"epochs={options.epochs}", *options.set)]
    server.run("train", options.model, "--dataset", "kvret", "--name", "arm", *changes)
    study = {
        "kind": "live-eval",
        "seed": 0,
        "systems": ["arm"],
        "domains": ["navigation"],
        "dialogues": options.chats + 1,
    }
    path = open_study(server, "replies", **study, reading_seconds=0, typing_speed=10**6)
    server.run("train", options.model, "--dataset", "kvret", "--name", "busy", "--queue")
    links = [await consent(server.port, path, worker) for worker in range(options.chats + 1)]
    first, *seats = await asyncio.gather(*(take_seat(server.port, link) for link in links))
    await ask(first, "This loads the model.")
    await asyncio.to_thread(eventually, lambda: state() == "running")
    delays: list[float] = []
    await asyncio.gather(*(drive(seat, delays) for seat in seats))
    assert state() == "running", "the training ended too soon"
    percentiles = quantiles(delays, n=100)
    return {"replies": len(delays)} | {f"p{rank}_s": round(percentiles[rank - 1], 2) for rank in (50, 95)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, help="the in-car corpus's zip")
    parser.add_argument("--model", default="row-pointer")
    parser.add_argument("--epochs", type=int, default=2, help="of the model that answers")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="its other settings")
    parser.add_argument("--chats", type=int, default=100)
    parser.add_argument("--json", action="store_true", help="print one line")
    options = parser.parse_args()
    with (
        Postgres() as postgres,
        tempfile.TemporaryDirectory() as folder,
        Server(folder, DATABASE_URL=postgres.url, REDIS_URL="own") as server,
    ):
        print(json.dumps(asyncio.run(measure(server, options)), indent=None if options.json else 2))


if __name__ == "__main__":
    main()
