"""A game whose log and snapshots are kept elsewhere, and read only as far as they are needed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, cast

from enfilade_engine.kernel.game import Game
from enfilade_engine.kernel.records import Record, Timeline
from enfilade_engine.kernel.ruleset import AnyRuleset
from enfilade_engine.kernel.state import State


class ArchivedGame(Game):
    """`records` is used as it is, not copied, so to be played on it needs `append` and `extend`.

    `recall` gives a viewer's state at a version, if it has a snapshot of that.
    """

    def __init__(
        self,
        ruleset: AnyRuleset,
        secret: bytes,
        records: Sequence[Record],
        newest_revision: int,
        recall: Callable[[str | None, int], State | None],
    ) -> None:
        super().__init__(ruleset, secret, ())
        self.records, self._newest_revision = cast(Any, records), newest_revision
        self._recall = recall

    def _new_timeline(self, viewer: str | None) -> Timeline:
        return Timeline(self.records, viewer, partial(self._recall, viewer))
