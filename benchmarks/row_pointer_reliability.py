"""Whether a row pointer that was trained on the in-car corpus can be relied on.

    python benchmarks/row_pointer_reliability.py RUN [RUN ...] [--seed 7] [--scenarios 100] [--show] [--json]

It measures task success, the answers to yes/no questions, and the replies to small talk and to questions that no column
covers. The Driver is simulated, and a model wrote the other requests. Several runs are pooled into one agent.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import Any

import torch
from row_pointer import pooled, with_settings

from modeling.metrics.success import SCENARIOS, play_scenario, score_success
from modeling.networks.row_pointer.agent import RowPointerAgent
from modeling.networks.row_pointer.phrases import DO_NOT_KNOW
from wozlab.dialogue.agent import Reply
from wozlab.dialogue.conversation import DRIVER, Turn
from wozlab.dialogue.domain import Domain
from wozlab.dialogue.domain_files import BUILT_IN, load_domain
from wozlab.dialogue.knowledge_base import KnowledgeBase
from wozlab.dialogue.sampling import generate_scenario

# None of these is among the sentences that training makes up, and none was used to choose a setting.
SMALL_TALK = [
    *("hello hello", "Hey buddy", "Evening!", "howdy", "Greetings to you", "Good morning, car. Sleep well?"),
    *("hi, how are things with you?", "Can anyone hear this?", "Hope you are having a great day", "yo"),
    *("Do you have a name?", "Are you a computer?", "Who built you?", "Do you ever sleep?", "Where were you born?"),
    *("Tell me a riddle", "I'm so tired", "You're my best friend", "I just felt like saying hi", "Let's have a chat"),
    *("What are you good at?", "How do I use you?", "What is the meaning of life?", "It's nice to be back"),
]
UNCOVERED = {
    "calendar": ["What should I wear to my {}?", "Do I need a passport for my {}?", "Is my {} going to be expensive?"],
    "navigation": ["What number do I call for {}?", "Is {} closed on holidays?", "Does {} have a wheelchair ramp?"],
    "weather": ["What is the UV index in {}?", "How many people live in {}?", "Are there any concerts in {}?"],
}
TABLES = 4


class Counted:
    """An agent that counts the replies which the domain's rules wrote."""

    def __init__(self, agent: RowPointerAgent) -> None:
        self.agent, self.by_rules = agent, list[bool]()

    def reply(self, history: Sequence[Turn], knowledge_base: KnowledgeBase) -> Reply:
        reply = self.agent.reply(history, knowledge_base)
        self.by_rules.append("written_by" in reply.details)
        return reply


def percent(flags: Sequence[bool]) -> float:
    return round(100 * sum(flags) / len(flags), 1)


def yes_or_no_scenarios(domain: Domain, seed: int) -> Iterator[int]:
    """Yield the numbers of the scenarios that ask whether a value holds."""
    for number in count():
        task = generate_scenario(domain, seed, -1 - number).task
        if any(domain.attributes[name].yes_or_no and name in task.slots for name in task.requested):
            yield number


def tasks(agent: RowPointerAgent, domains: list[Domain], options: argparse.Namespace) -> dict[str, Any]:
    counted, weather = Counted(agent), load_domain("weather")
    success = score_success(counted, domains, options.scenarios, options.seed)
    numbers = islice(yes_or_no_scenarios(weather, options.seed), options.scenarios)
    whether = [play_scenario(agent, weather, options.seed, number) for number in numbers]
    for outcome in [*success.outcomes, *whether] if options.show else ():
        if not outcome.succeeded:
            print(" | ".join(outcome.turns), outcome.expected)
    return {
        "task_success": round(success.task_success, 1),
        "by_domain": {name: round(rate.task_success, 1) for name, rate in success.by_domain.items()},
        "yes_or_no": percent([outcome.succeeded for outcome in whether]),
        "written_by_rules": percent(counted.by_rules),
    }


def asides(agent: RowPointerAgent, domains: list[Domain], options: argparse.Namespace) -> dict[str, float]:
    """A reply is sensible if it is the domain's offer of help, or says that the answer is not known."""
    found: dict[str, list[bool]] = {"small_talk": [], "uncovered": []}
    for domain in domains:
        tables = (kb for number in count() if (kb := generate_scenario(domain, options.seed, -1 - number).kb).rows)
        for kb in islice(tables, TABLES):
            questions = [each.format(kb.rows[0][domain.subject]) for each in UNCOVERED[domain.name]]
            for kind, requests in {"small_talk": SMALL_TALK, "uncovered": questions}.items():
                for request in requests:
                    reply = agent.reply([Turn(role=DRIVER, text=request)], kb).text
                    found[kind].append(reply in (domain.replies.help, DO_NOT_KNOW))
                    if options.show and not found[kind][-1]:
                        print(request, "|", reply)
    return {kind: percent(flags) for kind, flags in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("runs", nargs="+", help="Names of runs, or checkpoints' folders.")
    parser.add_argument("--seed", type=int, default=0, help="Of the scenarios. `wozlab score` uses 0.")
    parser.add_argument("--scenarios", type=int, default=SCENARIOS, help="In each domain, and of yes/no questions.")
    parser.add_argument("--no-check", action="store_true", help="Give the consensus, whatever the table says.")
    parser.add_argument("--show", action="store_true", help="Print each failure.")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    agent, domains = pooled(options.runs), [load_domain(name) for name in BUILT_IN]
    if options.no_check:
        agent = with_settings(agent, check=False)
    results = tasks(agent, domains, options) | asides(agent, domains, options)
    print(json.dumps(results) if options.json else "\n".join(f"{name}: {value}" for name, value in results.items()))


if __name__ == "__main__":
    main()
