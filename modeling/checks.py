"""Whether a system can answer, asked before anyone is paid to talk to it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from modeling.agents.builders import BUILDERS
from modeling.agents.trial import Answer, built, loaded, try_out, try_out_apart
from modeling.models import System
from modeling.models.system import RUN
from modeling.recipes import recipe_named
from modeling.runs.files import local_copy
from modeling.systems import find_live
from wozlab.dialogue.domain import Domain
from wozlab.dialogue.domain_files import load_domain
from wozlab.dialogue.errors import InputError
from wozlab.jobs.attempt import Attempt
from wozlab.jobs.connections import release_connection

REPLY_SECONDS = 60


def check_system(name: str, domains: Iterable[Domain], seconds: float | None = None) -> list[Answer]:
    """Its answer to one question in each domain, within `seconds` or its own timeout. The web process may call this."""
    system = find_live(name)
    if seconds is None:
        seconds = max(REPLY_SECONDS, system.spec.get("timeout", 0))
    try:
        return _answers(system, list(domains), seconds)
    except InputError as error:
        raise InputError(f'"{name}" failed its check. {error}') from None


def check_job(attempt: Attempt, name: str, domains: list[str]) -> dict[str, Any]:
    attempt.progress(f"Asking {name}")
    answers = check_system(name, map(load_domain, domains))
    transcript = [f"{each.domain}, {each.seconds:.1f} s\n  > {each.question}\n  < {each.reply}" for each in answers]
    attempt.log("\n".join(transcript))
    reported = f" It reports the model {answers[0].model}." if answers[0].model else ""
    return {
        "summary": f"{name} answers, in at most {max(each.seconds for each in answers):.1f} s.{reported}",
        "answers": [each.model_dump() for each in answers],
        "transcript": transcript,
    }


def _answers(system: System, domains: list[Domain], seconds: float) -> list[Answer]:
    release_connection()
    if system.kind == RUN:
        with local_copy(system.run) as folder:
            return try_out_apart(partial(loaded, recipe_named(system.run.model).code, folder), domains, seconds)
    trying = try_out_apart if BUILDERS[system.kind].heavy else try_out
    return trying(partial(built, system.kind, system.spec, domains), domains, seconds)
