// The dialog in which a seat writes its standing orders.

import { button, dialog, element, fill, labelled, select, words } from "./dom.js";

const [REACT, DECLINE, ASK] = ["RESPONSE_REACT", "RESPONSE_DECLINE", "RESPONSE_ASK"];
const RESPONSES = [[REACT, "React"], [DECLINE, "Hold back"], [ASK, "Ask me"]];

const isForAll = (order) => Object.keys(order).length === 1;
const distinct = (values) => [...new Set(values)].filter(Boolean);

export async function showOrders(feed, side, ruleset) {
  const { orders = [] } = await feed.ask("GetStandingOrders");
  const last = orders.at(-1);
  const otherwise = select({ name: "otherwise" }, [[ASK, "Ask me"], [DECLINE, "Decline"], [REACT, "React"]],
    last && isForAll(last) ? orders.pop().response : ASK);
  const { units, pieces, lengthUnit } = feed.state;
  const asked = feed.records.flatMap((record) => record.events ?? []).map((event) => event.decisionAsked);
  const offered = {
    pieces: units.filter((unit) => unit.side === side).map((unit) => [unit.id, unit.name]),
    targetRoles: distinct(pieces.filter((piece) => piece.side !== side).map((piece) => piece.role)).map((role) => [role, role]),
    kinds: distinct(asked.map((decision) => decision?.trigger && decision.kind)).map((kind) => [kind, words(kind)]),
  };
  const verbs = ruleset.verbs.filter((verb) => verb.role !== "pass").map((verb) => [verb.name, verb.label]);

  const ticks = (order, key, title) => {
    const all = new Map([...(order[key] ?? []).map((value) => [value, value]), ...offered[key]]);
    const tick = ([value, label]) => element("label", { class: "tick" }, element("input", {
      type: "checkbox",
      checked: order[key]?.includes(value),
      onchange: ({ target }) => (order[key] = [...(order[key] ?? []).filter((v) => v !== value), ...(target.checked ? [value] : [])]),
    }), label);
    return all.size && element("fieldset", {}, element("legend", {}, title), [...all].map(tick));
  };
  const row = (order, index) => element("div", { class: "order" },
    element("div", { class: "row" },
      select({ "aria-label": "Response", onchange: ({ target }) => (order.response = target.value) }, RESPONSES, order.response),
      index > 0 && button("Move up", () => edit(index - 1, 2, order, orders[index - 1]), { class: "plain" }),
      button("Remove", () => edit(index, 1), { class: "plain" })),
    ticks(order, "pieces", "With"), ticks(order, "targetRoles", "Against"), ticks(order, "kinds", "When offered"),
    labelled(`Within (${lengthUnit})`, element("input", {
      type: "number", min: 0, step: "any", placeholder: "Any range", value: order.within || "",
      oninput: ({ target }) => (order.within = Number(target.value)),
    })),
    labelled("Using", select({ onchange: ({ target }) => (order.verbs = distinct([target.value])) }, [["", "Anything"], ...verbs], order.verbs?.[0] ?? "")));
  const [list, problem] = [element("div"), element("p", { class: "problem", role: "alert" })];
  const edit = (...splice) => {
    orders.splice(...splice);
    fill(list, orders.map(row));
  };
  const save = () => feed
    .change("SetStandingOrders", { orders: otherwise.value === ASK ? orders : [...orders, { response: otherwise.value }] })
    .then(() => node.close(), (error) => (problem.textContent = error.message));
  edit();
  const node = dialog("Standing orders",
    element("p", { class: "quiet" }, "They answer your reactions, even while you are away, and only your side can read them. Each piece follows the first order that fits it. A condition with nothing ticked fits everything."),
    list,
    button("Add an order", () => edit(orders.length, 0, { response: REACT })),
    labelled("Otherwise", otherwise), problem,
    button("Save", save, { class: "primary" }));
}
