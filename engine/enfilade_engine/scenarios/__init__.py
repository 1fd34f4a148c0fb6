"""Scenario files: reading, checking, and the built-in ones."""

from enfilade_engine.scenarios.house_rules import list_values, parse_value
from enfilade_engine.scenarios.library import load_scenario, scenario_names, scenario_text
from enfilade_engine.scenarios.parsing import Problem, ScenarioError, amend_scenario, parse_scenario
from enfilade_engine.scenarios.writing import as_toml

__all__ = [
    "Problem",
    "ScenarioError",
    "amend_scenario",
    "as_toml",
    "list_values",
    "load_scenario",
    "parse_scenario",
    "parse_value",
    "scenario_names",
    "scenario_text",
]
