from dataclasses import astuple

import pytest

from enfilade_engine import get_ruleset, ruleset_names
from enfilade_engine.kernel import Trait, common


@pytest.mark.parametrize("role", ["counter", "length"])
def test_only_a_number_can_be_a_counter_or_a_length(role):
    with pytest.raises(ValueError, match="must hold a whole number"):
        Trait("status", "Status", "", role)


@pytest.mark.parametrize("ruleset", ruleset_names())
def test_a_common_trait_holds_the_same_in_every_ruleset(ruleset):
    own = get_ruleset(ruleset).vocabulary.traits
    shared = [t for t in vars(common).values() if isinstance(t, Trait) and t.name in own]
    assert shared
    assert [astuple(own[trait.name]) for trait in shared] == list(map(astuple, shared))
