"""Corpora that can be fetched from their homes by name."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx

from collection.datasets.publishing import publish
from wozlab.dialogue.errors import InputError, no_such
from wozlab.dialogue.formats import format_named
from wozlab.dialogue.formats.sources import MB, find_sources
from wozlab.jobs.attempt import Attempt
from wozlab.jobs.folders import scratch

MOST_BYTES = 100 * MB


@dataclass(frozen=True)
class PublicCorpus:
    url: str
    format: str
    members: dict[str, str]
    """Each file's SHA-256. The archive's own would change whenever it was packed again."""
    credit: str


CORPORA = {
    "kvret": PublicCorpus(
        "https://nlp.stanford.edu/projects/kvret/kvret_dataset_public.zip",
        "kvret",
        {
            "kvret_train_public.json": "38967f783340726088bed8903b0926b911761c8c0b915955279dedfdc5dbaa68",
            "kvret_dev_public.json": "6dba98a6947c85ac01e384d45fdbd455f95203cd2f402031252177a5a62e4b26",
            "kvret_test_public.json": "9dfbd7b7c9763a67bfe3fc092a1b81449443186aa1e0dd2e98cd75918f5ae791",
            "kvret_entities.json": "539bb1889b60a8c98f59be56252924f6dc0a8dd0b119f96b8e1e71cb82683b70",
        },
        "The Stanford in-car corpus (Eric, Krishnan, Charette and Manning, 2017)",
    ),
}


def corpus_named(name: str) -> PublicCorpus:
    if name not in CORPORA:
        raise InputError(no_such("public corpus", name, CORPORA))
    return CORPORA[name]


def get_job(attempt: Attempt, name: str, url: str = "") -> dict[str, Any]:
    corpus = corpus_named(name)
    url = url or corpus.url
    by_hand = f"If you have the file, run: wozlab dataset import FILE --format {corpus.format} --name {name}"
    with scratch(attempt.job) as folder:
        archive = Path(folder, f"{name}.zip")
        try:
            _download(attempt, url, archive)
            files = _checked_members(corpus, archive)
        except httpx.HTTPStatusError as error:
            raise InputError(f"{url}: the server answered {error.response.status_code}. {by_hand}") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise InputError(f"{url}: cannot be downloaded ({error}). {by_hand}") from None
        except InputError as error:
            raise InputError(f"{url}: {error} {by_hand}") from None
        return publish(attempt, name, format_named(corpus.format).read(files), origin=corpus.credit)


def _download(attempt: Attempt, url: str, path: Path) -> None:
    with httpx.stream("GET", url, follow_redirects=True, timeout=30) as response, path.open("wb") as file:
        total = int(response.raise_for_status().headers.get("content-length", 0)) or None
        for chunk in response.iter_bytes():
            file.write(chunk)
            if max(file.tell(), total or 0) > MOST_BYTES:
                raise InputError(f"larger than {MOST_BYTES // MB} MB, so it is not the corpus.")
            attempt.progress("Downloading", response.num_bytes_downloaded, total)


def _checked_members(corpus: PublicCorpus, archive: Path) -> list[Path]:
    sources = {source.filename: source for source in find_sources([archive], (".json",))}
    for name, digest in corpus.members.items():
        if name not in sources:
            raise InputError(f"the archive has no {name}.")
        with sources[name].text() as file:
            content = file.buffer.read()  # type: ignore[attr-defined]
        if hashlib.sha256(content).hexdigest() != digest:
            raise InputError(f"{name} differs from the published file, so nothing was imported.")
        archive.with_name(name).write_bytes(content)
    return [archive.with_name(name) for name in corpus.members]
