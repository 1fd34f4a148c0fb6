// How each kind of slot looks, in the panel and on the table, and how a preview reads.

import { button, cited, element, reporting, rounded, select } from "./dom.js";
import { choicesOf } from "./draft.js";

const MOST_HINTS = 4;
const MOST_OUTCOMES = 5;
const MOST_UNFOLDED_TEXT = 36;

const span = (least = 0, most = 0) => (Number(least) < Number(most) ? `${least} to ${most}` : `${most}`);
const placeText = ({ x, y }) => `(${rounded(x)}, ${rounded(y)})`;
const percent = (chance) => (chance < 0.005 ? "<1%" : chance > 0.995 && chance < 1 ? ">99%" : `${Math.round(chance * 100)}%`);
const signed = (value = 0) => (value < 0 ? `−${-value}` : `+${value}`);

// `panel` takes what the player does: choose(field, value), aim(field) and point(subject).
export function fieldView(draft, field, panel) {
  const { slot } = field;
  const [advice, controls] = VIEWS[Object.keys(VIEWS).find((kind) => slot[kind])](draft, field, panel);
  return element("fieldset", { "data-slot": slot.name, class: draft.valueOf(field) ? "" : "wanted" },
    element("legend", {}, slot.label), controls, advice && element("span", { class: "quiet" }, advice));
}

function choiceButtons(field, panel, chosen) {
  return choicesOf(field.slot).map(({ value, label, subject }) => button(label, () => panel.choose(field, value), {
    name: `${field.slot.name}:${value}`,
    "aria-pressed": chosen.includes(value),
    "data-subject": subject,
    "data-rank": field.slot.someOf && chosen.includes(value) ? chosen.indexOf(value) + 1 : undefined,
    onpointerenter: () => panel.point(subject),
    onpointerleave: () => panel.point(),
  }));
}

function numberInput(name, value, min, max, take) {
  const onchange = reporting(({ target }) => target.value !== "" && target.reportValidity() && take(Number(target.value)));
  return element("input", { type: "number", name, "aria-label": name, min, max, value: value ?? "", onchange });
}

function placeView(draft, field, hints = [], advice = "") {
  const toward = (hint) => button(placeText(hint), () => draft.place(field, hint));
  const typed = element("input", {
    name: field.slot.name, "aria-label": `${field.slot.label}, as x y`, placeholder: "or type x y", size: 9,
    pattern: "\\s*\\d+(\\.\\d+)?[ ,]+\\d+(\\.\\d+)?\\s*",
    onchange: ({ target }) => {
      const [x, y] = target.value.trim().split(/[ ,]+/).map(Number);
      if (target.value && target.reportValidity()) draft.place(field, { x, y });
    },
  });
  const settled = settledValue(draft, field);
  const end = settled?.path?.points.at(-1) ?? settled?.point;
  return [end ? `to ${placeText(end)}` : advice, [typed, hints.slice(0, MOST_HINTS).map(toward)]];
}

const VIEWS = {
  // A long list folds away once it has been answered, to leave room for what follows.
  oneOf(draft, field, panel) {
    const [chosen, choices] = [draft.valueOf(field)?.choice, choicesOf(field.slot)];
    const labels = choices.map(({ value, label }) => [value, label]);
    if (chosen === undefined || choices.length < 2 || choices.map(({ label }) => label).join().length <= MOST_UNFOLDED_TEXT) {
      return ["", choiceButtons(field, panel, [chosen])];
    }
    const onchange = reporting(({ target }) => panel.choose(field, target.value));
    return ["", select({ name: field.slot.name, "aria-label": field.slot.label, onchange }, labels, chosen)];
  },
  someOf(draft, field, panel) {
    const { least, most, choices = [] } = field.slot.someOf;
    const take = (some) => () => draft.set(field, { choices: { values: some.map((choice) => choice.value) } });
    return [`choose ${span(least, most)}`, [
      choiceButtons(field, panel, draft.valueOf(field)?.choices.values ?? []),
      choices.length > 1 && most === choices.length && button("All", take(choices), { class: "plain" }),
      !least && button("None", take([]), { class: "plain" }),
    ]];
  },
  allocation(draft, field) {
    const { least, total, caps } = field.slot.allocation;
    const counts = draft.valueOf(field)?.shares.counts ?? {};
    return [`share out ${span(least, total)}`, choicesOf(field.slot).map(({ value, label }) => element("label", {},
      element("span", {}, label),
      numberInput(`${field.slot.name}:${value}`, counts[value] ?? 0, 0, caps[value], (count) => draft.share(field, value, count))))];
  },
  number(draft, field) {
    const { least = 0, most = 0 } = field.slot.number;
    return [span(least, most), numberInput(field.slot.name, draft.valueOf(field)?.number, least, most, (number) => draft.set(field, { number }))];
  },
  facing: (draft, field, panel) => ["degrees from north", [
    numberInput(field.slot.name, draft.valueOf(field)?.number, 0, 359, (number) => draft.set(field, { number })),
    button("Point on the table", () => panel.aim(field), { "aria-pressed": panel.aiming === field.slot.name }),
  ]],
  point: (draft, field) => placeView(draft, field, field.slot.point.hints, "click the table"),
  path: (draft, field) => placeView(draft, field, [], `up to ${rounded(field.slot.path.allowance)}: click the table; shift adds a waypoint`),
};

// As the server understood it, with any path worked out.
export const settledValue = (draft, field) => (draft.busy ? undefined : draft.preview.command?.arguments?.[field.slot.name]);

// One outline that fills as the union of several: each is wound the same way, and is reached and
// left along the same line.
function united(polygons) {
  const turning = (points) => points.reduce((sum, { x = 0, y = 0 }, index) => {
    const next = points[(index + 1) % points.length];
    return sum + x * (next.y ?? 0) - y * (next.x ?? 0);
  }, 0);
  const rings = polygons.map(({ points }) => (turning(points) < 0 ? [...points].reverse() : points));
  return rings.flatMap((ring) => [...ring, ring[0], rings[0][0]]);
}

export function shapesOf(draft, field) {
  const { path, point } = field.slot;
  const settled = settledValue(draft, field);
  const refused = draft.preview.refusal && !draft.busy && (field.argument?.point ?? field.argument?.toward);
  const shapes = [refused && { point: refused, tone: "danger" }];
  if (path) {
    shapes.push(path.reach ? { polygon: united(path.reach), tone: "reach united" } : { centre: path.start, radius: path.allowance });
    const points = settled?.path?.points;
    shapes.push(points && { path: points, point: points.at(-1), tone: "plan" });
  } else if (point) {
    shapes.push(point.near ? { centre: point.near, radius: point.within } : { polygon: point.region });
    shapes.push(settled?.point && { point: settled.point, tone: "plan" });
  }
  return shapes.filter(Boolean);
}

export function previewView(draft) {
  const { preview, odds, busy } = draft;
  if (busy) return null;
  if (preview.refusal) return element("p", { class: "problem" }, cited(preview.refusal));
  const facts = [
    preview.needed !== undefined && element("strong", {}, `Needs ${preview.needed}`),
    preview.cost !== undefined && element("span", {}, `Costs ${rounded(preview.cost)} ${preview.costUnit ?? ""}`),
    ...(preview.modifiers ?? []).map(({ name, value }) => element("span", { class: "modifier" }, `${signed(value)} ${name}`)),
    preview.legal && !odds && button("Odds", () => draft.findOdds(), { class: "plain" }),
  ];
  return [preview.summary && element("p", {}, preview.summary), element("div", { class: "facts" }, facts), odds && oddsView(odds)];
}

function oddsView({ note, exact, samples, outcomes = [], assumptions = [] }) {
  if (note) return element("p", { class: "quiet" }, note);
  const rows = outcomes.map(({ chance, description }) => [chance.probability ?? 0, description]);
  const rest = rows.splice(MOST_OUTCOMES);
  if (rest.length) rows.push([rest.reduce((sum, [chance]) => sum + chance, 0), "Something else"]);
  return element("div", { class: "odds" },
    rows.map(([chance, text]) => [element("b", {}, percent(chance)), element("meter", { value: chance }), element("span", {}, text)]),
    element("p", { class: "quiet" }, [exact ? "Exact odds." : `Odds from ${samples} samples.`, ...assumptions].join(" ")));
}
