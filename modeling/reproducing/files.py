"""A reproduction as files: HTML, CSV, LaTeX and study files. They hold figures, and nobody's words."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from django.template import Context, Engine

from modeling.reproducing.folder import write_folder
from modeling.reproducing.tables import Reproduction, Table
from modeling.scores.protocols import PROTOCOLS
from wozlab.files import latex
from wozlab.files.spreadsheet import csv_text

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{ title }}</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 60rem; padding: 0 1rem }
div { overflow-x: auto }
table { border-collapse: collapse }
th, td { border-bottom: 1px solid #bbb; padding: .3rem .7rem; text-align: left }
.number { font-variant-numeric: tabular-nums; text-align: right }
</style>
</head>
<body>
<main>
<h1>{{ title }}</h1>
<p>{{ method }}</p>
{% for table in tables %}<h2 id="{{ table.name }}">{{ table.title }}</h2>
<div tabindex="0" role="region" aria-labelledby="{{ table.name }}"><table>
<tr>{% for heading in table.headings %}
<th scope="col"{% if forloop.counter > table.text_columns %} class="number"{% endif %}>{{ heading }}</th>
{% endfor %}</tr>
{% for row in table.rows %}<tr>{% for cell in row %}
<td{% if forloop.counter > table.text_columns %} class="number"{% endif %}>{{ cell }}</td>
{% endfor %}</tr>{% endfor %}
</table></div>
{% if table.note %}<p>{{ table.note }}</p>{% endif %}
{% endfor %}</main>
</body>
</html>
"""


def write_files(reproduction: Reproduction, folder: Path) -> list[str]:
    """Write the files, and return their names."""
    texts = {"tables.html": _html(reproduction), "tables.tex": _latex(reproduction)}
    texts |= {f"{table.name}.csv": _table_csv(table) for table in reproduction.tables}
    texts["scores.csv"] = _scores_csv(score_records(reproduction))
    return write_folder(folder, texts, reproduction.studies)


def score_records(reproduction: Reproduction) -> list[dict[str, Any]]:
    """Return each system's figures, unrounded."""
    records = []
    for each, score in reproduction.scores.items():
        seed = each.setup.overrides["seed"] if each.setup else None
        record = {"system": each.system, "model": each.model, "seed": seed, "dataset": str(each.version)}
        figures = {name: score.measures[name] for name in PROTOCOLS[score.protocol].figures}
        by_domain = score.measures.get("by_domain", {}) if "entity_f1" in figures else {}
        figures |= {f"entity_f1_{domain}": own["entity_f1"] for domain, own in sorted(by_domain.items())}
        summary = run.summary if (run := each.run) else {}
        training = {name: summary.get(name) for name in ("device", "precision", "dev_score", "best_epoch", "epochs")}
        records.append(record | figures | {"signature": score.signature, "code_version": score.code_version} | training)
    return records


def _table_csv(table: Table) -> str:
    # As text, a signed number would be guarded like a formula.
    rows = [[Decimal(cell) if re.fullmatch(r"[+-]\d+\.\d+", cell) else cell for cell in row] for row in table.rows]
    return csv_text([table.headings, *rows])


def _scores_csv(records: list[dict[str, Any]]) -> str:
    return csv_text([list(records[0]), *(list(record.values()) for record in records)])


def _html(reproduction: Reproduction) -> str:
    return Engine().from_string(PAGE).render(Context(vars(reproduction)))


def _latex(reproduction: Reproduction) -> str:
    parts = [latex.paragraph(rf"\paragraph{{Method}} {latex.escaped(reproduction.method)}")]
    for table in reproduction.tables:
        parts += latex.tables([table.headings, *table.rows], f"{table.title}. {table.note}", table.text_columns)
    return latex.fragment(parts)
