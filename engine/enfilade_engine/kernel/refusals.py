"""Why a command is not accepted."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):  # noqa: N818 - the design's own word
    """Raised before anything changes. `code` is stable; `rule` is the rule's id, if one applies."""

    def __init__(self, code: str, message: str, rule: str = "") -> None:
        super().__init__(code, message, rule)
        self.code, self.message, self.rule = code, message, rule

    def __str__(self) -> str:
        return f"{self.message} ({self.rule})" if self.rule else self.message


def suggestion(wrong: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or some valid ones."""
    names = list(valid)
    if nearest := get_close_matches(wrong[:100].lower(), names, 1, 0.5):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There is none to choose from."
    return f"Choose from {', '.join(names[:12])}{', ...' * (len(names) > 12)}."
