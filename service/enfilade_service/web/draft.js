// A command being put together. The server's previews say what comes next and what is legal.
//
// A field is { slot, argument }. Changing one discards those after it, which may depend on it.

const ODDS_DELAY_MS = 200;
const HOSTILE_ROLES = ["attack", "assault"];

export const choicesOf = (slot) => (slot.oneOf ?? slot.someOf ?? slot.allocation)?.choices ?? [];
export const takesPlace = (slot) => Boolean(slot.path ?? slot.point);

export class Draft {
  fields = [];
  preview = {};
  odds = null;
  busy = false;
  #latest = 0;
  #feed;
  #decisionId;
  #onChange;

  constructor(feed, decisionId, option, onChange) {
    [this.#feed, this.#decisionId, this.option, this.#onChange] = [feed, decisionId, option, onChange];
  }

  get isReady() {
    return Boolean(this.preview.legal) && !this.busy;
  }

  // What a field holds: the player's argument, or else its default.
  valueOf(field) {
    return field.argument ?? field.slot.defaultArgument;
  }

  begin() {
    return this.#revise([]);
  }

  set(field, argument) {
    const index = this.fields.findIndex(({ slot }) => slot.name === field.slot.name);
    return this.#revise([...this.fields.slice(0, index), { slot: field.slot, argument }]);
  }

  // As a click on the choice would: picks it, toggles it, or gives it one more share.
  choose(field, value) {
    const { someOf, allocation } = field.slot;
    if (someOf) {
      const values = this.valueOf(field)?.choices.values ?? [];
      const toggled = values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
      return this.set(field, { choices: { values: someOf.most === 1 ? toggled.slice(-1) : toggled } });
    }
    if (!allocation) return this.set(field, { choice: value });
    const count = this.valueOf(field)?.shares.counts?.[value] ?? 0;
    return this.share(field, value, count < allocation.caps[value] ? count + 1 : 0);
  }

  share(field, value, count) {
    return this.set(field, { shares: { counts: { ...this.valueOf(field)?.shares.counts, [value]: count } } });
  }

  // A move to a place that is out of reach goes as far towards it as it can.
  async place(field, point, asWaypoint) {
    const route = field.argument && this.preview.command?.arguments?.[field.slot.name]?.path;
    if (route && asWaypoint) return this.set(field, { path: { points: [...route.points, point] } });
    const current = await this.set(field, { point });
    return current && field.slot.path && this.preview.refusal ? this.set(field, { toward: point }) : current;
  }

  abandon() {
    this.#latest++;
  }

  // False if a later revision overtook this one.
  async #revise(fields) {
    const mine = ++this.#latest;
    [this.fields, this.busy, this.odds] = [fields, true, null];
    this.#onChange();
    const preview = await this.#try().catch((error) => ({ refusal: error }));
    if (mine !== this.#latest) return false;
    const later = [...(preview.defaultedSlots ?? []), preview.nextSlot ?? []].flat();
    const unseen = later.filter(({ name }) => !fields.some(({ slot }) => slot.name === name));
    [this.fields, this.preview] = [[...fields, ...unseen.map((slot) => ({ slot }))], preview];
    const only = preview.nextSlot?.oneOf?.choices;
    if (only?.length === 1) return this.set(this.fields.at(-1), { choice: only[0].value });
    this.busy = false;
    if (preview.legal && HOSTILE_ROLES.includes(this.option.role)) setTimeout(() => this.findOdds(mine), ODDS_DELAY_MS);
    this.#onChange();
    return true;
  }

  // Odds are slow to work out, so they wait until the player pauses over an attack, or asks.
  async findOdds(revision = this.#latest) {
    if (revision !== this.#latest || this.odds) return;
    this.odds = { note: "Working out the odds…" };
    this.#onChange();
    const { odds } = await this.#try(true).catch((error) => ({ odds: { note: error.message } }));
    if (revision !== this.#latest) return;
    this.odds = odds ?? { note: "There are no odds to give for this." };
    this.#onChange();
  }

  #try(includeOdds = false) {
    const given = this.fields.filter((field) => field.argument).map(({ slot, argument }) => [slot.name, argument]);
    const command = { verb: this.option.verb, arguments: Object.fromEntries(given) };
    return this.#feed.ask("PreviewCommand", { decisionId: this.#decisionId, command, includeOdds });
  }
}
