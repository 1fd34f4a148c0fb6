import re
from pathlib import Path

from enfilade_engine import kernel

MANUAL = Path(__file__).parents[2] / "docs" / "writing-a-ruleset.md"


def test_the_kernel_offers_just_the_names_that_the_manual_promises():
    section = MANUAL.read_text(encoding="utf-8").partition("## What the kernel offers")[2]
    table = section[section.index("|") : section.index("\n## ")]
    assert sorted(re.findall(r"`(\w+)`", table)) == sorted(kernel.__all__)
