"""Tables 1 to 3 of Eric et al. (2017): the paper's figures, and ours beside them."""

from typing import Any

from modeling.models import Score
from modeling.models.system import RULE_BASED
from modeling.reproducing.tables import MISSING, Table, counted, over_seeds

DOMAINS = ["calendar", "weather", "navigation"]
HUMAN = "a second person"

PAPER_SLOTS = {
    "calendar": ("event, time, date, party, room, agenda", 79),
    "weather": ("location, weekly time, temperature, weather attribute", 65),
    "navigation": ("POI name, traffic info, POI category, address, distance", 140),
}
PAPER_SCORES = {
    RULE_BASED: (6.6, 43.8, 61.3, 39.5, 40.4),
    "copy-net": (11.0, 37.0, 28.1, 50.1, 28.4),
    "seq2seq": (10.2, 30.0, 30.0, 42.4, 17.9),
    "kv-net-no-attn": (10.8, 40.9, 59.5, 35.6, 36.6),
    "kv-net": (13.2, 48.0, 62.9, 47.0, 41.3),
    HUMAN: (13.5, 60.7, 64.3, 61.6, 55.2),
}
"""BLEU, entity F1, and entity F1 in each of DOMAINS."""
SCALES = (
    "The paper's canonicaliser and its smoothing of BLEU were never released, so the two scales differ, BLEU's most. "
    "The rules of rule-based are wozlab's own. The last three columns are entity F1."
)
NO_PEOPLE = "Our human row needs the study in human-row.yaml."


def table_1(stats: dict[str, Any]) -> Table:
    ours = {row["domain"]: row for row in stats["slots"]}
    rows = []
    for domain, (types, values) in PAPER_SLOTS.items():
        rows.append([domain, "the paper", types, str(values)])
        if own := ours.get(domain):
            rows.append([domain, "ours", ", ".join(own["types"]), str(own["values"])])
    headings = ["Domain", "From", "Slot types", "Distinct values"]
    return Table(
        "table-1",
        "Slots (the paper's Table 1)",
        headings,
        rows,
        f"Ours are from {stats['slots_from']}.",
        text_columns=3,
    )


def table_2(stats: dict[str, Any]) -> Table:
    dialogues, domains = stats["dialogues"], stats["domains"]
    rows = [
        ["Training dialogues", "2,425", f"{dialogues['train']:,}"],
        ["Validation dialogues", "302", f"{dialogues['dev']:,}"],
        ["Test dialogues", "304", f"{dialogues['test']:,}"],
        ["Calendar dialogues", "1,034", f"{domains.get('calendar', 0):,}"],
        ["Navigation dialogues", "1,000", f"{domains.get('navigation', 0):,}"],
        ["Weather dialogues", "997", f"{domains.get('weather', 0):,}"],
        ["Utterances per dialogue", "5.25", f"{stats['utterances_per_dialogue']:.2f}"],
        ["Tokens per utterance", "9", f"{stats['tokens_per_utterance']:.2f}"],
        ["Vocabulary size", "1,601", f"{stats['vocabulary']:,}"],
        ["Distinct entities", "284", f"{stats['entities']:,}"],
        ["Entity (or slot) types", "15", f"{stats['entity_types']:,}"],
    ]
    note = "Our tokens are words, without punctuation. The paper does not say how it counted."
    return Table("table-2", "The corpus (the paper's Table 2)", ["Statistic", "The paper", "Ours"], rows, note)


def table_3(ours: dict[str, list[Score]], people: Score | None) -> Table:
    rows = []
    for model, scores in (ours | {HUMAN: [people] if people else []}).items():
        if model in PAPER_SCORES:
            rows.append([model, "the paper", *map(str, PAPER_SCORES[model])])
        source = "ours" if model in (RULE_BASED, HUMAN) else f"ours, {counted(len(scores), 'seed')}"
        rows.append([model, source, *(_cells(scores) if scores else [MISSING] * (2 + len(DOMAINS)))])
    headings = ["Model", "From", "BLEU", "Entity F1", *map(str.capitalize, DOMAINS)]
    note = SCALES if people else f"{SCALES} {NO_PEOPLE}"
    return Table("table-3", "Scores on the test set (the paper's Table 3)", headings, rows, note, text_columns=2)


def _cells(scores: list[Score]) -> list[str]:
    seeds = [score.measures for score in scores]
    overall = [over_seeds(each[name] for each in seeds) for name in ("bleu", "entity_f1")]
    by_domain = [over_seeds(each["by_domain"].get(name, {}).get("entity_f1") for each in seeds) for name in DOMAINS]
    return overall + by_domain
