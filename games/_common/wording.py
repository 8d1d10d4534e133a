"""Names, counts and sums of money, as a title or a message shows them."""

import json
import zlib
from collections.abc import Iterable

_NAMES_LISTED = 6


def listed(names: Iterable[str]) -> str:
    ordered = sorted(names)
    more = f" and {len(ordered) - _NAMES_LISTED} more" if len(ordered) > _NAMES_LISTED else ""
    return ", ".join(ordered[:_NAMES_LISTED]) + more


def short(value: object) -> str:
    """Pools are told apart by this text, so a long value keeps a checksum of the whole."""
    text = json.dumps(value, sort_keys=True).strip('"')
    return text if len(text) <= 24 else f"{text[:12]}...{zlib.crc32(text.encode()):08x}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"
