"""Finding out what a Possible Enemy Force is (SA-133, SA-141, SA-142, SA-145, SA-146)."""

from enfilade_engine.kernel import (
    ONE,
    TOUCHING,
    Area,
    Footprint,
    Piece,
    Point,
    Procedure,
    Roll,
    Unit,
    bearing,
    disc,
    has_room,
    inward,
    modifiers,
    offset,
    rectangle,
    spots_around,
)
from enfilade_engine.rulesets.star_army import terms as t
from enfilade_engine.rulesets.star_army.battle.dice import (
    MOST_PASSES,
    chance,
    half_d6,
    look_up,
    pass_dice,
    row_for,
)
from enfilade_engine.rulesets.star_army.battle.fight import Fight
from enfilade_engine.rulesets.star_army.battle.figures import (
    army_of,
    foes,
    is_bug_side,
    is_marker,
    markers_of,
    middle_of,
    nearest_to,
    whereabouts,
)
from enfilade_engine.rulesets.star_army.battle.going import form_line, set_down
from enfilade_engine.rulesets.star_army.battle.lists import new_unit
from enfilade_engine.rulesets.star_army.battle.sight import note_seen, sighting
from enfilade_engine.rulesets.star_army.battle.structures import (
    hold_structure,
    outline_for,
    raise_structure,
    roll_building,
)
from enfilade_engine.rulesets.star_army.battle.weapons import weapon_named
from enfilade_engine.rulesets.star_army.missions.bug_holes import try_for_hole
from enfilade_engine.rulesets.star_army.missions.forces import bring_squads, deploy_unit, unplaced
from enfilade_engine.rulesets.star_army.missions.intelligence import disclose_investment
from enfilade_engine.rulesets.star_army.missions.markers import is_spotted, place_marker
from enfilade_engine.rulesets.star_army.missions.reinforcements import roll_arrival, summon
from enfilade_engine.rulesets.star_army.missions.sections import (
    next_section,
    section_at,
    section_centre,
    world_column,
)

_POSITION_DEPTH = 3 * ONE // 2


def meet_markers(fight: Fight) -> Procedure[None]:
    table = fight.table
    while spotted := [
        p for p in table.pieces.values() if is_marker(p) and p.on_table and is_spotted(table, p)
    ]:
        for marker in spotted:
            yield from resolve_marker(fight, marker)


def resolve_marker(fight: Fight, marker: Piece) -> Procedure[None]:
    with fight.table.action("contact", marker, "SA-145"):
        yield from _Contact(fight, marker).resolve()


class _Contact:
    def __init__(self, fight: Fight, marker: Piece) -> None:
        self.fight, self.table, self.marker = fight, fight.table, marker
        self.owner, self.finder = fight.table.sides[marker.side], fight.table.opponent(marker.side)
        self.at, self.extra_dice = marker.at, 0
        finders = foes(self.table, marker.side)
        self.facing = (
            bearing(self.at, nearest_to(self.at, finders).at) if finders else marker.facing
        )

    def resolve(self) -> Procedure[None]:
        """Whichever side is not active then takes In Sight."""
        table, fight, finders = self.table, self.fight, foes(self.table, self.owner.id)
        note_seen(fight, finders)
        table.remove(self.marker, "resolved", "SA-145")
        disclose_investment(table, self.owner)
        masked = table.scenario.options.secret_forces
        units = yield from (self._unmask() if masked else self._discover())
        found = [piece for unit in units for piece in table.standing(unit)]
        if found:
            alarm = sighting(
                fight,
                found
                if table.state.active_side == self.owner.id and not self.extra_dice
                else finders,
            )
            for stress in alarm.values():
                stress.extra_dice = self.extra_dice
            fight.raise_alarm(alarm)

    def _unmask(self) -> Procedure[list[Unit]]:
        table = self.table
        units = [table.units[str(key)] for key in self.marker[t.CONTENTS]]
        riders = [
            unit
            for unit in table.units.values()
            if unit.hidden
            and any(
                whereabouts(table, p).unit in self.marker[t.CONTENTS] for p in table.members(unit)
            )
        ]
        table.reveal(*(table.units[unit.parent] for unit in riders if unit.parent), *riders)
        for unit in units:
            yield from deploy_unit(table, unit, disc(self.at, 6 * ONE, 12), "SA-133", self.facing)
        return units

    def _discover(self) -> Procedure[list[Unit]]:
        table, owner = self.table, self.owner
        if is_bug_side(table, owner.id):
            try_for_hole(table, owner)
            return []
        setback = self._first_contact()
        if setback == "flank-attack":
            return (yield from self._flank_attack())
        if setback == "ambush":
            self.extra_dice = 1
            return (yield from self._defensive_position())
        if setback:
            for _ in range(
                (len(markers_of(table, owner.id)) + 1)
                * (2 if setback == "overwhelming-odds" else 1)
            ):
                place_marker(table, owner)
        passed = pass_dice(table, "SA-145", "to resolve the PEF", owner, owner[t.INVESTMENT])
        if not passed:
            table.note("SA-145", "A false alarm.")
            return []
        contesting = modifiers(("contesting", world_column(self.finder)))
        if Roll(table, "SA-145", "for a Defensive Position", owner, modifiers=contesting).at_least(
            self.fight.charts.contacts.position_from
        ):
            return (yield from self._defensive_position())
        return self._line_up(
            (yield from summon(self.fight, owner, roll_arrival(table, owner, passed))), self.at
        )

    def _first_contact(self) -> str:
        """What goes wrong, if anything."""
        table, finder = self.table, self.finder
        if not finder[t.BAD_INTEL]:
            return ""
        table.clear(finder, t.BAD_INTEL)
        passed = pass_dice(table, "SA-141", "for First Contact", finder, finder[t.INTEL])
        if passed == MOST_PASSES or (
            passed and chance(table, "SA-141", "as things are sketchy", finder)
        ):
            return ""
        return look_up(
            table,
            "SA-142",
            "for what goes wrong",
            finder,
            self.fight.charts.contacts.setbacks[table.state[t.MISSION]],
        )

    def _flank_attack(self) -> Procedure[list[Unit]]:
        table, finders = self.table, foes(self.table, self.owner.id)
        heading = (
            inward(table, self.finder.id)
            + (-90 if chance(table, "SA-142", "for the left flank", self.finder) else 90)
        ) % 360
        here = section_at(table, middle_of(finders) if finders else self.at)
        beside = next_section(table, here, heading)
        at = (
            section_centre(table, beside)
            if beside
            else table.terrain.clamp(
                offset(section_centre(table, here), heading, table.state.width), ONE
            )
        )
        troops = [
            arrival
            for arrival in army_of(table, self.owner.id).reinforcements[1]
            if arrival.startswith(("squad", "rest", "vehicle"))
        ] or ["squad"]
        units = yield from summon(
            self.fight,
            self.owner,
            Roll(table, "SA-142", "for the flanking force", self.owner).pick(troops),
        )
        for unit in units:
            table.set(unit, t.OWN_TACTICS, "attack")
        self.facing = (heading + 180) % 360
        return self._line_up(units, at)

    def _line_up(self, units: list[Unit], at: Point) -> list[Unit]:
        for rank, unit in enumerate(units):
            form_line(
                self.table,
                unplaced(self.table, unit),
                offset(at, self.facing, -2 * ONE * rank),
                self.facing,
            )
        return units

    def _defensive_position(self) -> Procedure[list[Unit]]:
        table, owner, rules = self.table, self.owner, self.fight.charts.contacts
        while True:
            defence = row_for(
                rules.defences,
                Roll(table, "SA-146", "for the Defensive Position", owner, 2).total(),
                2,
            )
            if (
                defence.structure != "building"
                or self.finder[t.RECONNAISSANCE]
                or all(row.structure == "building" for row in rules.defences)
            ):
                break
        if defence.structure:
            return self._structure(defence.structure)
        whole_platoon = defence.squads >= self.fight.charts.organisation.squads
        units = yield from bring_squads(
            table, owner, defence.squads, defence.assets, bare=whole_platoon and not defence.assets
        )
        length = sum(
            rules.position_length + ONE * half_d6(table, "SA-146", "for its length", owner)
            for _ in range(max(1, defence.squads))
        )
        table.lay(
            Area(
                id=table.unused_id("area.position"),
                name=t.DEFENSIVE_POSITION.label,
                kind=t.DEFENSIVE_POSITION.name,
                outline=rectangle(self.at, length, _POSITION_DEPTH, self.facing),
            )
        )
        line = [
            figure for unit in units if unit[t.ECHELON] == "squad" for figure in table.members(unit)
        ]
        apart = max(ONE + TOUCHING, (length - ONE) // max(1, len(line) - 1))
        for index, figure in enumerate(line):
            set_down(
                table,
                figure,
                offset(self.at, self.facing, 0, (2 * index - len(line) + 1) * apart // 2),
                self.facing,
            )
            if figure[t.ASSET] and weapon_named(table, figure[t.ASSET]).crew:
                table.set(figure, t.EMPLACED, "ready")
        for unit in units:
            table.set(unit, t.OWN_TACTICS, "defend")
        self._line_up(units, offset(self.at, self.facing, -2 * ONE))
        return units

    def _structure(self, design: str) -> list[Unit]:
        table = self.table
        if design == "building":
            design = roll_building(table, "SA-146")
        base, standing = table.scenario.profiles[design].base, table.on_table()
        spots = (
            s
            for s in spots_around(self.at, ONE, 12 * ONE)
            if table.terrain.holds(s, base.width // 2) and has_room(Footprint(s, base), standing)
        )
        area = raise_structure(
            table, design, outline_for(table, design, next(spots, self.at)), self.owner.id
        )
        unit = new_unit(table, self.owner.id, "strongpoint", "structure")
        hold_structure(table, area, unit, garrisoned=True)
        return [unit]
