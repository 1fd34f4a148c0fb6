// The panel in which a player answers one decision, by its buttons or by clicking the table.

import { button, element, fill, reporting } from "./dom.js";
import { Draft, choicesOf, takesPlace } from "./draft.js";
import { fieldView, previewView, settledValue, shapesOf } from "./fields.js";

const isPass = (option) => option.role === "pass" && (option.slots ?? []).every((slot) => slot.oneOf && slot.defaultArgument);

export class DecisionPanel {
  aiming = "";
  #draft = null;
  #pointed;
  #sending = false;
  #closed = false;

  constructor(node, { feed, table, decision, onOrders }) {
    Object.assign(this, { node, feed, table, decision, onOrders });
    this.deeds = decision.options.filter((option) => !isPass(option));
    if (this.deeds.length) this.#open(this.deeds[0]);
    else this.#render();
  }

  close() {
    this.#closed = true;
    this.#draft?.abandon();
    this.table.overlay({});
  }

  // True if the click meant something. `subjects` are the thing clicked, then whatever holds it.
  clickThing(subjects) {
    const offered = (slot) => subjects.map((id) => choicesOf(slot).find((choice) => choice.subject === id)).find(Boolean);
    const field = !this.aiming && this.#draft?.fields.findLast(({ slot }) => offered(slot));
    const option = !this.aiming && this.deeds.find(({ slots = [] }) => slots.some(offered));
    if (field) {
      const { value } = offered(field.slot);
      const isRepeat = field.argument?.choice === value && field === this.#draft.fields.findLast((f) => f.argument);
      reporting(() => (isRepeat && this.#draft.isReady ? this.confirm() : this.choose(field, value)))();
      return true;
    }
    if (!option || option === this.#draft?.option) return false;
    this.#open(option).then((current) => current && this.clickThing(subjects));
    return true;
  }

  async clickPoint(point, asWaypoint) {
    const draft = this.#draft;
    const facing = draft?.fields.find(({ slot, argument }) => slot.facing && (slot.name === this.aiming || !(argument || slot.defaultArgument)));
    const place = draft?.fields.findLast(({ slot }) => takesPlace(slot));
    const origin = facing && this.#origin();
    this.aiming = "";
    if (origin) {
      const degrees = (Math.atan2(point.x - (origin.x ?? 0), point.y - (origin.y ?? 0)) * 180) / Math.PI;
      await draft.set(facing, { number: Math.round(degrees + 360) % 360 });
    } else if (place) {
      await draft.place(place, point, asWaypoint);
    } else {
      const option = this.deeds.find(({ slots = [] }) => slots.some(takesPlace));
      if (option && option !== draft?.option && (await this.#open(option))) await this.clickPoint(point);
    }
  }

  // Picking a unit to act is harmless, so it needs no second click.
  async choose(field, value) {
    const draft = this.#draft;
    const current = await draft.choose(field, value);
    if (current && draft.option.role === "select" && draft.fields.every((f) => f.argument?.choice)) await this.confirm();
  }

  aim(field) {
    this.aiming = this.aiming ? "" : field.slot.name;
    this.#render();
  }

  point(subject) {
    this.#pointed = subject;
    this.#mark();
  }

  async confirm() {
    if (this.#draft?.isReady) await this.#submit(this.#draft.preview.command);
  }

  #open(option) {
    this.#draft?.abandon();
    this.aiming = "";
    this.#draft = new Draft(this.feed, this.decision.id, option, () => this.#render());
    return this.#draft.begin();
  }

  async #submit(command) {
    if (this.#sending) return;
    this.#sending = true;
    this.#draft?.abandon();
    this.#render();
    try {
      await this.feed.change("SubmitCommand", { decisionId: this.decision.id, command });
    } catch (error) {
      this.#sending = false;
      this.#render();
      throw error;
    }
  }

  #chosenSubjects() {
    return (this.#draft?.fields ?? []).flatMap((field) => {
      const { choice, choices, shares } = this.#draft.valueOf(field) ?? {};
      const isChosen = ({ value }) => value === choice || choices?.values?.includes(value) || shares?.counts?.[value];
      return choicesOf(field.slot).filter(isChosen).map(({ subject }) => subject).filter(Boolean);
    });
  }

  // Where the piece that is to be turned will stand.
  #origin() {
    const settled = this.#draft.fields.map((field) => settledValue(this.#draft, field));
    const end = settled.map((value) => value?.path?.points.at(-1) ?? value?.point).findLast(Boolean);
    return end ?? this.table.locate(this.#chosenSubjects()[0] ?? this.decision.subject);
  }

  #mark() {
    if (this.#closed) return;
    const { subject, trigger } = this.decision;
    const fields = this.#draft?.fields ?? [];
    const subjectsOf = (slot) => choicesOf(slot).map((choice) => choice.subject).filter(Boolean);
    const latest = fields.findLast(({ slot }) => subjectsOf(slot).length || takesPlace(slot));
    const threat = trigger?.actor && this.table.locate(trigger.actor);
    const shapes = fields.flatMap((field) => shapesOf(this.#draft, field));
    this.table.overlay({
      highlighted: this.#pointed ? [this.#pointed] : latest ? subjectsOf(latest.slot) : [],
      selected: [subject, ...this.#chosenSubjects()],
      shapes: threat ? [...shapes, { point: threat, label: this.table.nameOf(trigger.actor), tone: "danger" }] : shapes,
    });
  }

  #render() {
    if (this.#closed) return;
    const [draft, { decision }] = [this.#draft, this];
    const tab = (option) => button(option.label, () => this.#open(option), {
      name: `verb:${option.verb}`, "data-role": option.role, "aria-pressed": option === draft.option, title: option.rule,
    });
    const confirm = draft && button(draft.option.label, () => this.confirm(), { class: "primary", name: "confirm", disabled: !draft.isReady, title: "Enter" });
    fill(this.node, element("fieldset", { class: "whole", disabled: this.#sending, "data-decision": decision.id, "aria-busy": this.#sending || Boolean(draft?.busy) },
      element("h2", {}, decision.prompt),
      decision.trigger && element("p", { class: "trigger" }, decision.trigger.description, " ",
        button("Answer by standing order…", this.onOrders, { class: "plain" })),
      this.deeds.length > 1 && element("div", { class: "options" }, this.deeds.map(tab)),
      draft && [draft.fields.map((field) => fieldView(draft, field, this)), previewView(draft)],
      element("div", { class: "answers" }, confirm, this.#passButtons())));
    this.#mark();
  }

  // The default always has a button, so that a player is never stuck.
  #passButtons() {
    const { options, defaultCommand } = this.decision;
    const send = (label, command, attributes) => button(label, () => this.#submit(command), attributes);
    const usual = options.find((option) => option.verb === defaultCommand.verb);
    const others = options.filter(isPass).flatMap((option) => {
      const [slot] = option.slots ?? [];
      const variants = slot ? choicesOf(slot).filter(({ value }) => value !== slot.defaultArgument.choice) : [];
      return [
        option !== usual && send(option.label, { verb: option.verb }),
        variants.map(({ value, label }) => send(`${option.label} ${label.toLowerCase()}`,
          { verb: option.verb, arguments: { [slot.name]: { choice: value } } }, { class: "plain" })),
      ];
    });
    return [send(isPass(usual) ? usual.label : "Choose for me", defaultCommand, { name: "default" }), others];
  }
}
