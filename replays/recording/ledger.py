"""Which recordings stood at each ruleset's revision. While it stays, they may only be added to."""

import json
from hashlib import sha256
from pathlib import Path

from enfilade_engine import get_ruleset
from enfilade_engine.scenarios import amend_scenario
from enfilade_replays import check_file, read_replay
from enfilade_replays.verifying import scenario_of

LEDGER = "ledger.json"


def recordings(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.msgpack"))


def write_ledger(folder: Path, ruleset: str) -> None:
    entries = {file.name: _digest(file) for file in recordings(folder)}
    ledger = {"revision": get_ruleset(ruleset).revision, "recordings": entries}
    (folder / LEDGER).write_text(json.dumps(ledger, indent=2) + "\n", encoding="utf-8")


def read_ledger(folder: Path) -> tuple[int, dict[str, str]]:
    """The revision, which is 0 if there is no ledger, and each recording's digest."""
    if not (folder / LEDGER).exists():
        return 0, {}
    ledger = json.loads((folder / LEDGER).read_text(encoding="utf-8"))
    return ledger["revision"], ledger["recordings"]


def altered_recordings(folder: Path) -> list[str]:
    """Those in the ledger that are gone, or that are no longer the same file."""
    present = {file.name: _digest(file) for file in recordings(folder)}
    return [name for name, digest in read_ledger(folder)[1].items() if present.get(name) != digest]


def fault_in(file: Path) -> str:
    """Why a recording does not stand under today's rules, charts and profiles, if it does not."""
    finding = check_file(file)
    if finding.status == "verified":
        scenario = scenario_of(read_replay(file))
        if amend_scenario(scenario, todays_book=True) != scenario:
            finding = check_file(file, todays_book=True)
    return "" if finding.status == "verified" else str(finding)


def _digest(file: Path) -> str:
    return sha256(file.read_bytes()).hexdigest()
