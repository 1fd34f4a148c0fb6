"""Rulesets, profiles and built-in scenarios."""

from enfilade.v1 import catalogue_pb2 as pb
from enfilade.v1 import referee_pb2 as rpc
from enfilade_engine import get_ruleset, load_scenario, ruleset_names, scenario_names, scenario_text
from enfilade_engine.bots import bot_names
from enfilade_engine.kernel import Profile
from enfilade_engine.scenarios.house_rules import list_values
from enfilade_service.api.calls import Call
from enfilade_service.wire.mirror import mirror


async def list_rulesets(call: Call, request: rpc.ListRulesetsRequest) -> rpc.ListRulesetsResponse:
    call.count_by_address()
    response = rpc.ListRulesetsResponse(bots=bot_names())
    for ruleset in map(get_ruleset, ruleset_names()):
        message, vocabulary = mirror(ruleset, response.rulesets.add()), ruleset.vocabulary
        mirror(vocabulary, message, skip="rules")
        message.rules.extend(
            pb.Term(name=rule, label=label) for rule, label in vocabulary.rules.items()
        )
    return response


async def list_profiles(call: Call, request: rpc.ListProfilesRequest) -> rpc.ListProfilesResponse:
    call.count_by_address()
    ruleset, response = get_ruleset(request.ruleset), rpc.ListProfilesResponse()
    messages = {}
    for name, profile in ruleset.profiles.items():
        messages[name] = message = mirror(
            profile, response.profiles.add(label=profile.name or name)
        )
        message.name = name
    for path, value in list_values(ruleset, "profiles"):
        _, name, statistic = path.split(".", 2)
        if statistic.partition(".")[0] not in Profile.__struct_fields__ and value not in (
            None,
            [],
            {},
        ):
            messages[name].statistics[statistic] = (
                str(value).lower() if isinstance(value, bool) else str(value)
            )
    return response


async def list_scenarios(
    call: Call, request: rpc.ListScenariosRequest
) -> rpc.ListScenariosResponse:
    call.count_by_address()
    return rpc.ListScenariosResponse(scenarios=map(_scenario, scenario_names(request.ruleset)))


async def get_scenario(call: Call, request: rpc.GetScenarioRequest) -> pb.Scenario:
    call.count_by_address()
    message = _scenario(request.name)
    message.text = scenario_text(request.name)
    return message


def _scenario(name: str) -> pb.Scenario:
    scenario = load_scenario(name)
    message = pb.Scenario(
        name=name, ruleset=scenario.ruleset, title=scenario.title, description=scenario.description
    )
    for side in scenario.sides:
        message.sides.add(id=side.id, name=side.name, seats=side.seat_ids, edge=side.edge)
    return message
