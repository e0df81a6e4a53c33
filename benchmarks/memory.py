"""The peak memory of `ratings analyse` on files just under its limit, and of refusing catalogues that are over theirs.

Usage: python benchmarks/memory.py [--json] [CASE ...]
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from openpyxl import Workbook

RATINGS_BYTES, CATALOGUE_BYTES = 29_000_000, 4_900_000


def ratings(systems: int, criteria: int, panel: int) -> Iterator[str]:
    """Names are short, since the more rows a file has the more memory it takes."""
    random = Random(0)
    yield "system,item,rater,criterion,score\n"
    for item in count():
        raters = random.sample(range(500), panel)
        for rater, system, criterion in product(raters, range(systems), range(criteria)):
            yield f"s{system},i{item},r{rater},c{criterion},{1 + item % 2 + rater % 2 + random.randrange(3)}\n"


def write(path: Path, lines: Iterator[str], size: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        while size > 0:
            size -= file.write(next(lines))


def workbook(path: Path) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in range(10_000):
        sheet.append([f"{row}.{column}" for column in range(35)])
    book.save(path)


CASES: dict[str, Callable[[Path], object]] = {
    "ratings-4-systems-3-criteria.csv": lambda path: write(path, ratings(4, 3, 3), RATINGS_BYTES),
    "ratings-2-systems-1-criterion.csv": lambda path: write(path, ratings(2, 1, 3), RATINGS_BYTES),
    "ratings-an-item-a-row.csv": lambda path: write(path, ratings(1, 1, 1), RATINGS_BYTES),
    "catalogue.csv": lambda path: path.write_text("a,b\n" + "1,2\n" * (CATALOGUE_BYTES // 4)),
    "catalogue.json": lambda path: path.write_text("[" + '{"a":1},' * (CATALOGUE_BYTES // 8) + "{}]"),
    "catalogue.xlsx": workbook,
}


def measure(name: str, folder: Path) -> dict[str, float]:
    CASES[name](path := folder / name)
    words = ["ratings", "analyse", path, "--out", folder / "report"]
    if name.startswith("catalogue"):
        words = ["domain", "new", path, "--out", folder / "domain.yaml"]
    process = subprocess.Popen([Path(sys.executable).with_name("wozlab"), *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    return {"megabytes": round(usage.ru_maxrss * 1024 / 1e6), "cpu_seconds": round(seconds), "failed": bool(status)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=f"of: {', '.join(CASES)}")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    for name in options.cases:
        with TemporaryDirectory() as folder:
            figures = measure(name, Path(folder))
        print(json.dumps({"case": name} | figures) if options.json else f"{name}: {figures}", flush=True)


if __name__ == "__main__":
    main()
