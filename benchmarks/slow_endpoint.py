"""How soon 100 Drivers who speak at once are answered by an endpoint that takes 15 s for each reply.

    python benchmarks/slow_endpoint.py --json

Starts its own PostgreSQL, Redis and endpoint. The study's deliberate delay is set to nothing.
"""

import argparse
import asyncio
import json
import tempfile
import time
from statistics import median
from typing import Any

from benchmarks.load.wozlab_chats import Seated, consent, open_study, take_seat
from benchmarks.replies import SAYINGS, ask
from tests.backends import Postgres
from tests.endpoint import MockEndpoint, completion
from tests.server import Server


async def timed(seat: Seated, text: str) -> float:
    sent = time.perf_counter()
    await ask(seat, text)
    return time.perf_counter() - sent


async def measure(server: Server, endpoint: MockEndpoint, options: argparse.Namespace) -> dict[str, Any]:
    def slowly(messages: Any) -> Any:
        time.sleep(options.seconds)
        return completion("It is two miles away.")

    server.run("system", "add", "arm", "--endpoint", endpoint.url, "--model", "mock", "--timeout", 60)
    study = {"kind": "live-eval", "systems": ["arm"], "domains": ["navigation"], "dialogues": options.chats + 1}
    path = open_study(server, "slow", **study, reading_seconds=0, typing_speed=10**6)
    links = [await consent(server.port, path, worker) for worker in range(options.chats + 1)]
    first, *seats = await asyncio.gather(*(take_seat(server.port, link) for link in links))
    await ask(first, "This loads the client.")
    endpoint.answers, before = [slowly], len(endpoint.requests)
    delays: list[float] = []
    for text in SAYINGS[: options.turns]:
        delays += await asyncio.gather(*(timed(seat, text) for seat in seats))
    return {
        "replies": len(delays),
        "requests": len(endpoint.requests) - before,
        "median_s": round(median(delays), 1),
        "slowest_s": round(max(delays), 1),
        "slowest_over_endpoint": round(max(delays) / options.seconds, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--chats", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=15, help="that the endpoint takes")
    parser.add_argument("--turns", type=int, choices=range(1, len(SAYINGS) + 1), default=3, help="of each Driver")
    parser.add_argument("--json", action="store_true", help="print one line")
    options = parser.parse_args()
    with (
        Postgres() as postgres,
        MockEndpoint() as endpoint,
        tempfile.TemporaryDirectory() as folder,
        Server(folder, DATABASE_URL=postgres.url, REDIS_URL="own") as server,
    ):
        print(json.dumps(asyncio.run(measure(server, endpoint, options)), indent=None if options.json else 2))


if __name__ == "__main__":
    main()
