"""Reading an owner's list of the payments that a recruiter shows."""

import csv
import re
from dataclasses import dataclass
from decimal import Decimal

from wozlab.crowd.pay.config import to_cents
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.spreadsheet import unguarded

MOST_CHARACTERS = 2_000_000
AMOUNT = re.compile(r"[0-9]{1,8}(\.[0-9]{1,2})?")


@dataclass(frozen=True)
class Receipt:
    line: int
    payee: str
    cents: int | None
    """None for an approval on Prolific, which is listed as an id alone."""


def read_receipts(text: str) -> list[Receipt]:
    """Lines in the form of wozlab's own lists, as pasted or as downloaded."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The list has more than {MOST_CHARACTERS:,} characters.")
    receipts = []
    for number, line in enumerate(text.splitlines(), 1):
        payee, *rest = _cells(line, number) or [""]
        amounts = [cell for cell in rest if cell]
        if not payee and not amounts:
            continue
        if not payee or len(amounts) > 1 or (amounts and not AMOUNT.fullmatch(amounts[0])):
            raise InputError(f"Line {number} is not an id, a comma and an amount such as 1.40: {line[:80]}")
        receipts.append(Receipt(number, unguarded(payee), to_cents(Decimal(amounts[0])) if amounts else None))
    return receipts


def _cells(line: str, number: int) -> list[str]:
    # No id holds a tab, and cells copied from a spreadsheet are separated by one.
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter="\t" if "\t" in line else ","), [])]
    except csv.Error as error:
        raise InputError(f"Line {number} cannot be read ({error}).") from None
