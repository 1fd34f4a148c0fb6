"""A reader that follows docs/replay-format.md and docs/replay-events.md, and imports no Enfilade.

Its defaults are parsed from the events page, so a wrong page makes a wrong reader.
"""

import json
import re
from copy import deepcopy
from hashlib import blake2b
from io import BytesIO
from itertools import count
from pathlib import Path

import msgpack

DOCS = Path(__file__).parents[2] / "docs"
REQUIRED = "(required)"
GROUPS = ("sides", "units", "pieces", "areas")


def documented_fields():
    """For each shape and event type, its fields and their defaults."""
    page = (DOCS / "replay-events.md").read_text(encoding="utf-8")
    return {
        name: {
            field: json.loads(default) if default else REQUIRED
            for field, default in re.findall(r"`(\w+)=?([^`]*)`", fields)
        }
        for name, fields in re.findall(r"^\| `?([a-z_]+)`? \|([^|]*)\|", page, re.MULTILINE)
    }


FIELDS = documented_fields()


def digest(message, key=b"", size=32, person=""):
    return blake2b(message, key=key, digest_size=size, person=person.encode()).digest()


def dice_key(secret, entropy):
    message = b"".join(len(part).to_bytes(4, "big") + part for part in entropy)
    return digest(message, secret, 32, "enfilade-key")


def face(key, number, sides):
    for attempt in count():
        message = number.to_bytes(8, "big") + attempt.to_bytes(4, "big")
        draw = int.from_bytes(digest(message, key, 8, "enfilade-die"), "big")
        if draw < 2**64 - 2**64 % sides:
            return draw % sides + 1
    return None


def read(data):
    """Checks the hashes and every die, and gives the state at each version from 0."""
    header, *stored, trailer = msgpack.Unpacker(BytesIO(data))
    assert (header["format"], header["version"]) == ("enfilade-replay", 1)
    assert (trailer["count"], trailer["hash"]) == (len(stored), stored[-1]["hash"])
    records = [msgpack.unpackb(entry["body"]) for entry in stored]
    key = None
    if secret := header.get("secret"):
        assert records[0]["setup"]["commitment"] == digest(secret, person="enfilade-commit")
        previous = b""
        for entry in stored:
            previous = digest(previous + entry["body"], secret, 32, "enfilade-chain")
            assert entry["hash"] == previous
        key = dice_key(secret, [r.get("entropy", b"") for r in records if r["kind"] == "join"])
    else:
        assert trailer["checksum"] == digest(b"".join(e["body"] + e["hash"] for e in stored))
    states = [empty_state()]
    for record in records:
        state = copied(states[record["parent"]])
        given = record.get("details", {}).get("given", 0)
        for index, stored_event in enumerate(record.get("events", [])):
            event = filled(stored_event, "event", stored_event["type"])
            if key and event["type"] == "dice_rolled" and index >= given:
                numbers = range(state["dice_rolled"], state["dice_rolled"] + len(event["faces"]))
                assert event["faces"] == [face(key, n, event["sides"]) for n in numbers]
            fold(state, event, header.get("view"))
        states.append(state)
    return states


def empty_state():
    numbers = "width depth turn_limit turn steps_begun phases_begun actions_begun decisions_asked"
    state = dict.fromkeys([*numbers.split(), "dice_rolled"], 0)
    state |= dict.fromkeys(("ruleset", "name", "length_unit", "phase", "active_side"), "")
    state |= {name: {} for name in (*GROUPS, "traits", "secrets")}
    return state | {"missions": [], "pending": None, "result": None}


def copied(state):
    return json.loads(json.dumps(state))


def filled(value, *shapes):
    defaults = {name: default for shape in shapes for name, default in FIELDS[shape].items()}
    assert all(name in value for name, default in defaults.items() if default == REQUIRED)
    return deepcopy(defaults) | value


def fold(state, event, viewer):
    sides, units, pieces, areas = (state[group] for group in GROUPS)

    def copy_to(target, *names):
        target.update({name: event[name] for name in names})

    def add(shape, entity):
        state[f"{shape}s"][entity["id"]] = filled(entity, "entity", shape)
        if shape == "piece":
            units[entity["unit"]]["pieces"].append(entity["id"])

    def find(subject):
        return next((g[subject] for g in (pieces, units, sides, areas) if subject in g), state)

    match event["type"]:
        case "table_laid":
            copy_to(state, "ruleset", "width", "depth", "length_unit", "turn_limit")
            state["name"] = event["title"]
        case "table_cleared":
            areas.clear()
            for piece in pieces.values():
                piece.update(position=None, carrier="", elevation=0)
        case "side_formed" | "unit_formed" | "piece_added" | "area_laid":
            shape = event["type"].partition("_")[0]
            add(shape, event[shape])
        case "unit_assigned":
            copy_to(units[event["unit"]], "side", "seat", "parent")
            for piece in units[event["unit"]]["pieces"]:
                copy_to(pieces[piece], "side")
        case "unit_disbanded":
            for piece in units.pop(event["unit"])["pieces"]:
                del pieces[piece]
        case "piece_assigned":
            piece, unit = pieces[event["piece"]], units[event["unit"]]
            units[piece["unit"]]["pieces"].remove(piece["id"])
            unit["pieces"].append(piece["id"])
            piece.update(unit=unit["id"], side=unit["side"])
        case "piece_placed":
            copy_to(pieces[event["piece"]], "position", "facing", "elevation")
            pieces[event["piece"]].update(carrier="", removed="")
        case "piece_moved":
            copy_to(pieces[event["piece"]], "facing", "elevation")
            pieces[event["piece"]]["position"] = event["path"][-1]
        case "piece_carried":
            pieces[event["piece"]].update(carrier=event["carrier"], position=None)
        case "piece_removed":
            pieces[event["piece"]].update(removed=event["cause"], carrier="")
        case "revealed":
            for shape in ("unit", "piece", "area"):
                for entity in event[f"{shape}s"]:
                    if entity["id"] not in state[f"{shape}s"]:
                        add(shape, entity)
                    find(entity["id"])["hidden"] = False
        case "concealed":
            for subject in event["subjects"]:
                (entity := find(subject))["hidden"] = True
                if viewer is not None and not (viewer and entity["side"] == viewer):
                    if subject in pieces:
                        units[entity["unit"]]["pieces"].remove(subject)
                    for group in (units, pieces, areas):
                        group.pop(subject, None)
        case "trait_set":
            values = find(event["subject"])["secrets" if event["secret"] else "traits"]
            values[event["trait"]] = event["value"]
            if event["value"] is None:
                del values[event["trait"]]
        case "area_lifted":
            del areas[event["area"]]
        case "action_begun":
            state["actions_begun"] = event["action"]
        case "dice_rolled":
            state["dice_rolled"] += len(event["faces"])
        case "decision_asked":
            state.update(pending=event, decisions_asked=state["decisions_asked"] + 1)
        case "phase_begun":
            copy_to(state, "turn", "phase")
            state.update(active_side=event["side"], phases_begun=state["phases_begun"] + 1)
        case "checkpoint":
            state.update(pending=None, steps_begun=state["steps_begun"] + 1)
        case "mission_ended":
            state["missions"].append(event["result"])
        case "game_ended":
            state.update(result=event["result"], pending=None)
