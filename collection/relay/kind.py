"""`kind: relay`: each worker writes one turn of a dialogue and moves on to another."""

from pathlib import Path
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from collection.briefing import role_instructions
from collection.config import pin_domains
from collection.relay import views
from collection.relay.config import RelayConfig
from collection.relay.leases import lease_turn, unleased
from collection.relay.second_replies import pin_split, wanted_places
from collection.relay.waiting import start_waiting, worth_waiting
from collection.scenarios import dialogue_progress
from collection.voice.pinning import pin_spoken
from wozlab.crowd.kinds import Progress, Section
from wozlab.crowd.models import Assignment, Participant, Study
from wozlab.dialogue.conversation import ASSISTANT, DRIVER
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.yaml_files import YamlFile


class Relay:
    config = RelayConfig

    def pin(self, config: RelayConfig, file: YamlFile, folder: Path | None) -> dict[str, Any]:
        domains = pin_domains(config, file, folder)
        if config.spoken.share:
            return {"domains": domains, "spoken": pin_spoken(config.name, config.spoken, domains, file, folder)}
        if not config.second_replies:
            return {"domains": domains}
        try:
            return pin_split(config.name, config.second_replies, domains)
        except InputError as error:
            raise file.error(("second_replies",), str(error)) from None

    def progress(self, study: Study) -> Progress:
        target = len(wanted_places(study)) if study.config.second_replies else study.config.dialogues
        return dialogue_progress(study, target)

    def has_room(self, study: Study, role: str, expected: list[str]) -> bool:
        if study.config.second_replies and role == DRIVER:
            return False
        progress = self.progress(study)
        # A turn that lies free always admits one more: everyone who is here may be barred from it.
        free = unleased(study.pk).filter(awaits=role) if role else unleased(study.pk)
        return len(expected) < 2 * (progress.target - progress.complete) or free.exists()

    def instructions(self, participant: Participant) -> list[Section]:
        study = participant.study
        text = _(
            "You will see a conversation that other people have begun, or start a new one. Read it, write the next "
            "message, and you get another conversation at once. You can stop whenever you like."
        )
        role = ASSISTANT if study.config.second_replies else participant.role
        return [Section(_("One message at a time"), text), *role_instructions(study.revision, role)]

    def assign(self, participant: Participant) -> Assignment | None:
        return lease_turn(participant) or (start_waiting(participant) if worth_waiting(participant) else None)

    def page(self, request: HttpRequest, assignment: Assignment) -> HttpResponse:
        if assignment.work == Assignment.Work.WAIT:
            return views.waiting_page(request, assignment)
        return views.turn_page(request, views.find_seat(assignment.participant, assignment.number))
