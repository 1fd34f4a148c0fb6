import pytest

from enfilade_engine import scenario_names, scenario_text
from enfilade_engine.testing import Drill, at, check_conformance


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", scenario_names("duel"))
def test_conformance(name, seed):
    assert check_conformance(name, seed).result


@pytest.mark.parametrize(("face", "fate"), [(4, ""), (5, "killed")])
def test_a_shot_hits_on_five(face, fate):
    drill = Drill(
        scenario_text("duel/starter") + "[house_rules]\nrange = 30", dice={"DU-3": [face]}
    )
    drill.do("deploy", at=at(2, 18)).do("shoot", target="marshals.2")
    assert drill.piece("marshals.2").removed == fate
