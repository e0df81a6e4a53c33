"""The report as HTML: what the console shows, and one file that needs nothing else."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from evaluation.report.findings import Findings
from evaluation.report.methods import methods
from evaluation.report.tables import distributions, tables_of

STYLESHEETS = ("tokens", "page", "cards", "tables", "charts", "ratings")


def page_context(found: Findings) -> dict[str, Any]:
    return {
        "found": found,
        "tables": tables_of(found),
        "methods": methods(found),
        "charts": [_charts(found, criterion) for criterion in found.criteria] if found.scores else [],
    }


def report_html(found: Findings) -> str:
    sheets = (Path(settings.ASSETS, "static", "css", f"{name}.css") for name in STYLESHEETS)
    css = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    return render_to_string("report/file.html", page_context(found) | {"css": css})


def _charts(found: Findings, criterion: str) -> dict[str, Any]:
    means = {mean.system: mean for mean in found.analysis.means if mean.criterion == criterion}
    low, high = found.analysis.scales.get(criterion, (None, None))
    labels, counts = distributions(found, criterion)
    return {
        "criterion": criterion,
        "intervals": [(name, m.mean, m.low, m.high) for name in found.systems if (m := means.get(name))],
        "low": low,
        "high": high,
        "labels": labels,
        "counts": [
            (system, [(count, f"{100 * count / sum(own):.1f}") for count in own]) for system, own in counts.items()
        ],
    }
