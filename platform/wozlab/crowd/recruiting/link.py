"""Recruiting by a plain link: panels, classes and colleagues."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from wozlab.crowd.models import Participant, Study
from wozlab.crowd.pay.accounts import account_of
from wozlab.crowd.pay.standing import WITH_BASE, Standing
from wozlab.crowd.recruiting.config import RecruiterConfig
from wozlab.crowd.recruiting.recruiter import Arrival, Departure, Refused

PAID_IN_FULL = (Standing.APPROVABLE, Standing.APPROVED)


@dataclass(frozen=True)
class Link:
    study: Study
    config: RecruiterConfig

    def link(self) -> str:
        return self.study.url

    def arrival(self, query: Mapping[str, str]) -> Arrival:
        recruiter_id = query.get(self.config.id_parameter, "").strip()
        # A panel that names its parameter always sends it. A placeholder left unfilled would make everyone one person.
        missing = not recruiter_id and self.config.id_parameter != "id"
        if missing or len(recruiter_id) > 200 or not recruiter_id.isprintable() or "{" in recruiter_id:
            raise Refused("bad_link")
        return Arrival(recruiter_id)

    def verify(self, arrival: Arrival) -> str:
        return ""

    def departure(self, participant: Participant) -> Departure:
        if participant.exit not in WITH_BASE or account_of(participant).standing not in PAID_IN_FULL:
            # The study's code and redirect tell a panel to pay in full.
            return Departure(participant.code)
        code = self.config.code or participant.code
        url = self.config.redirect.replace("{code}", quote(code, safe=""))
        reference = "" if participant.recruiter_id or code == participant.code else participant.code
        return Departure(code, url.replace("{id}", quote(participant.recruiter_id, safe="")), reference=reference)

    def payee(self, participant: Participant) -> str:
        if participant.erased_at:
            return ""
        return participant.recruiter_id or (participant.code if participant.code_shown else "")

    def api(self) -> None:
        return None
