"""Scenario files: reading, checking, and the built-in ones."""

from enfilade_engine.scenarios.library import load_scenario, scenario_names, scenario_text
from enfilade_engine.scenarios.parsing import Problem, ScenarioError, amend_scenario, parse_scenario

__all__ = [
    "Problem",
    "ScenarioError",
    "amend_scenario",
    "load_scenario",
    "parse_scenario",
    "scenario_names",
    "scenario_text",
]
