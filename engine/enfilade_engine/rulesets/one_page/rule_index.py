"""The rules, by the ids that events and refusals cite."""

from enfilade_engine.kernel import Vocabulary
from enfilade_engine.rulesets.one_page import terms

RULES = {
    "OP-01": "A natural 6 passes and a natural 1 fails",
    "OP-02": "Training sets Activation, Expertise and the Suppress limit",
    "OP-03": "Strays hinder activation",
    "OP-04": "Initiative",
    "OP-05": "Initiative ties",
    "OP-06": "Activating units until one fails",
    "OP-07": "The activation roll",
    "OP-08": "Two actions on a pass, one on a failure",
    "OP-09": "Flight at half strength",
    "OP-10": "Moving",
    "OP-11": "Infantry and walkers in terrain",
    "OP-12": "Ground vehicles in terrain",
    "OP-13": "Hover vehicles in terrain",
    "OP-14": "Aiming",
    "OP-15": "Scenario actions",
    "OP-16": "Declaring fire",
    "OP-17": "Rolling to hit",
    "OP-18": "Armour saves",
    "OP-19": "Casualties or suppression",
    "OP-20": "Effects of suppression",
    "OP-21": "Suppression clears on activation",
    "OP-22": "Small arms against vehicles",
    "OP-23": "Vehicle damage",
    "OP-24": "Repeated damage escalates",
    "OP-25": "Carrying troops and bailing out",
    "OP-26": "Cover",
    "OP-27": "Concealment",
    "OP-28": "Assault moves",
    "OP-29": "Melee",
    "OP-30": "Assault weapons against vehicles",
    "OP-31": "Breaking contact",
    "OP-32": "Driving over infantry",
    "OP-33": "Small arms",
    "OP-34": "Heavy weapons",
}

VOCABULARY = Vocabulary.of(RULES, terms)
