// Draws any ruleset's table to SVG. The replay page and the browser client share it.
//
//   const table = new EnfiladeTable(element, { onPoint, onPiece, onArea, onHover });
//   table.setRuleset(ruleset);   // enfilade.v1.Ruleset, as proto3 JSON
//   table.draw(state, events);   // enfilade.v1.State, and the Events whose traces to show
//   table.overlay({ highlighted, selected, shapes });
//
// Lengths are in table units, from the south-west corner. Text goes in through textContent only.
"use strict";

globalThis.EnfiladeTable = (() => {
  const SPAN = 1000; // Drawing units along the longer edge, so that every table letters alike.
  const MARGIN = 24;
  const SMALLEST_HALO = 8;
  const MOST_ZOOM = 12;
  const DRAG_PIXELS = 5;
  const SIDE_COLOURS = ["blue", "red", "yellow", "purple", "green", "pink"]; // As in table.css.
  const MOST_BADGES = 4;
  const TINTS = 10;
  const CLOSE_ZOOM = 2.5;
  const KNOT_GAP = 90;
  const LETTER_WIDTH = 6.5;

  // On a square from -1 to 1, facing up.
  const SYMBOLS = {
    infantry: "M-.7-.7L.7.7M.7-.7L-.7.7",
    vehicle: "M-.45-.4V.4A.45.45 0 0 0 .45.4V-.4A.45.45 0 0 0-.45-.4Z",
    aircraft: "M0-.9V.9M-.9.3L0-.3L.9.3",
    artillery: "M0-.9V0M0 0A.35.35 0 1 0 .01 0",
    structure: "M-.65-.65H.65V.65H-.65Z",
    marker: "M0-.8L.8 0L0 .8L-.8 0Z",
  };
  const TEXTURES = {
    vegetation: "M4 2a2.4 2.4 0 1 0 .1 0M11 9a2.4 2.4 0 1 0 .1 0",
    water: "M0 7q3.5-4 7 0t7 0",
    rough: "M2 5l2-3l2 3M8 12l2-3l2 3",
    impassable: "M0 0L14 14M14 0L0 14",
    hazard: "M0 14L14 0",
  };
  const LOWEST_FIRST = [
    "zone", "open", "hill", "water", "rough", "road", "vegetation", "impassable", "building",
    "wall", "hazard", "objective", "smoke",
  ];

  function add(parent, tag, attributes = {}, text = "") {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    if (text) node.textContent = text;
    return parent.appendChild(node);
  }

  const keyed = (items, key) => new Map((items ?? []).map((item) => [item[key], item]));
  const words = (name) => name.replaceAll("-", " ");
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const mean = (points, axis) => points.reduce((sum, p) => sum + (p[axis] ?? 0), 0) / points.length;
  const middle = (points) => (points.length ? { x: mean(points, "x"), y: mean(points, "y") } : null);

  function initials(label) {
    const parts = label.split(/[\s-]+/).filter(Boolean).map((part) => [...part]);
    if (parts.length < 2) return (parts[0] ?? []).slice(0, 2).join("");
    return (parts[0][0] + parts[1][0]).toUpperCase();
  }

  // A side that is named after a colour gets it, and the others share out the rest.
  function coloursOf(sides) {
    const named = sides.map((side) => SIDE_COLOURS.findIndex((colour) => side.split("-").includes(colour)));
    const spare = [...SIDE_COLOURS.keys()].filter((colour) => !named.includes(colour));
    return new Map(sides.map((side, n) => {
      const own = named[n] >= 0 && named.indexOf(named[n]) === n;
      return [side, own ? named[n] : (spare.shift() ?? n % SIDE_COLOURS.length)];
    }));
  }

  let tablesMade = 0;

  return class EnfiladeTable {
    #id = `enfilade-table-${++tablesMade}`;
    #callbacks;
    #layers = {};
    #traits = new Map();
    #terrain = new Map();
    #state = {};
    #pieces = new Map();
    #units = new Map();
    #areas = new Map();
    #sides = new Map();
    #colours = new Map();
    #legend = new Map();
    #taken = [];
    #marks = {};
    #scale = 1;
    #size = "";
    #camera = { x: 0, y: 0, zoom: 1 };

    // A click calls onPiece(piece, point, event) or onArea(area, point, event), and then, unless
    // that returned true, onPoint(point, event). onHover(point, piece) gets nulls off the table.
    constructor(element, callbacks = {}) {
      this.#callbacks = callbacks;
      this.svg = add(element, "svg", { class: "enfilade-table", role: "img", "aria-label": "The table" });
      const definitions = add(this.svg, "defs");
      for (const [role, d] of Object.entries(TEXTURES)) {
        const tile = { id: `${this.#id}-${role}`, width: 14, height: 14, patternUnits: "userSpaceOnUse" };
        add(add(definitions, "pattern", tile), "path", { d, class: `texture ${role}` });
      }
      const layers = ["ground", "areas", "reach", "moves", "wrecks", "highlights", "pieces", "fire", "labels"];
      for (const name of layers) this.#layers[name] = add(this.svg, "g", { class: `layer-${name}` });
      this.#listen();
    }

    setRuleset(ruleset) {
      this.#traits = keyed(ruleset?.traits, "name");
      this.#terrain = keyed(ruleset?.terrain, "name");
    }

    draw(state, events = []) {
      this.#state = state;
      this.#pieces = keyed(state.pieces, "id");
      this.#units = keyed(state.units, "id");
      this.#areas = keyed(state.areas, "id");
      this.#sides = keyed(state.sides, "id");
      this.#colours = coloursOf([...this.#sides.keys()]);
      this.#legend = new Map();
      this.#taken = [];
      this.#scale = SPAN / Math.max(state.width ?? 0, state.depth ?? 0, 0.001);
      for (const layer of Object.values(this.#layers)) layer.replaceChildren();
      this.#drawGround();
      const height = (area) => LOWEST_FIRST.indexOf(this.#roleOf(area)) * 100 + (area.level ?? 0);
      for (const area of [...this.#areas.values()].sort((a, b) => height(a) - height(b))) this.#drawArea(area);
      for (const piece of this.#pieces.values()) if (piece.position) this.#drawPiece(piece);
      for (const unit of this.#units.values()) this.#drawUnitLabel(unit);
      for (const event of events) this.#drawTrace(event);
      this.overlay(this.#marks);
    }

    // Replaces the overlay, which outlasts draw(). `highlighted` and `selected` hold the ids of
    // pieces, units or areas. A shape is { centre, radius }, { polygon }, { path } or { point },
    // with an optional `label` and a `tone`: "reach" (the default), "plan" or "danger".
    overlay(marks = {}) {
      this.#marks = marks;
      const { reach, highlights } = this.#layers;
      reach.replaceChildren();
      highlights.replaceChildren();
      for (const shape of marks.shapes ?? []) this.#drawShape(shape);
      for (const kind of ["highlighted", "selected"]) {
        for (const id of marks[kind] ?? []) {
          const outline = this.#areas.get(id)?.outline?.points;
          if (outline) add(highlights, "polygon", { class: kind, points: this.#points(outline) });
          for (const piece of this.#standing(id)) {
            const [cx, cy] = this.#place(piece.position);
            add(highlights, "circle", { class: kind, cx, cy, r: this.#haloRadius(piece) + 3 });
          }
        }
      }
    }

    // The class that gives any element a side's colour, as var(--side).
    sideClass(side) {
      return `side-${this.#colours.get(side) ?? "none"}`;
    }

    // What the badges now on the table stand for. The class `tint` sets var(--tint).
    legend() {
      return [...this.#legend.values()].sort((a, b) => a.label.localeCompare(b.label));
    }

    // The traits worth showing, as { label, role, text }. A marker's text is empty.
    traitsOf(entity) {
      const shown = [];
      for (const [name, value] of Object.entries({ ...entity?.traits, ...entity?.secrets })) {
        const term = this.#traits.get(name);
        const role = term?.role ?? (value.flag ? "marker" : "detail");
        if (role === "internal" || (role === "marker" && value.flag === false)) continue;
        shown.push({ label: term?.label ?? words(name), role, text: this.#valueText(value, role) });
      }
      return shown;
    }

    // Lines of text about a piece, unit, area or side, of which the first is its name.
    describe(id) {
      const entity = this.#find(id);
      if (!entity) return [];
      const unit = this.#units.get(entity.unit);
      const traits = [...this.traitsOf(entity), ...this.traitsOf(unit)];
      return [
        this.nameOf(id),
        [unit?.name, entity.side !== id && this.#sides.get(entity.side)?.name].filter(Boolean).join(", "),
        entity.kind && this.#terrain.get(entity.kind)?.label,
        entity.level && `Level ${entity.level}`,
        entity.elevation && `Elevation ${entity.elevation}`,
        entity.hidden && "Hidden from other sides",
        entity.removed && `Removed: ${words(entity.removed)}`,
        ...traits.map(({ label, text }) => (text ? `${label}: ${text}` : label)),
        ...this.#passengers(id).map((piece) => `Carries ${this.nameOf(piece.id)}`),
      ].filter(Boolean);
    }

    nameOf(id) {
      return this.#find(id)?.name || id;
    }

    // Where a piece, unit or area is; null if it is off the table.
    locate(id) {
      const piece = this.#pieces.get(id);
      if (piece) return piece.position ?? this.#pieces.get(piece.carrier)?.position ?? null;
      if (this.#areas.has(id)) return middle(this.#areas.get(id).outline?.points ?? []);
      const members = this.#members(id).filter((member) => member.position);
      const standing = members.filter((member) => !member.removed);
      return middle((standing.length ? standing : members).map((member) => member.position));
    }

    // Where a point of the table is in the window, as { x, y } in pixels.
    toClient(point) {
      const { x, y } = new DOMPoint(...this.#place(point)).matrixTransform(this.svg.getScreenCTM());
      return { x, y };
    }

    // Zooms about the middle of the picture. The wheel zooms too, and dragging pans.
    zoomBy(factor, about = this.#camera) {
      const camera = this.#camera;
      const zoom = clamp(camera.zoom * factor, 1, MOST_ZOOM);
      const kept = camera.zoom / zoom;
      this.#look(about.x + (camera.x - about.x) * kept, about.y + (camera.y - about.y) * kept, zoom);
    }

    resetZoom() {
      this.#look(0, 0, 1);
    }

    #find(id) {
      return this.#pieces.get(id) ?? this.#units.get(id) ?? this.#areas.get(id) ?? this.#sides.get(id);
    }

    #members(id) {
      const ids = this.#units.get(id)?.pieces ?? [id];
      return ids.map((member) => this.#pieces.get(member)).filter(Boolean);
    }

    #standing(id) {
      return this.#members(id).filter((piece) => piece.position && !piece.removed);
    }

    #passengers(id) {
      return (this.#state.pieces ?? []).filter((piece) => piece.carrier === id);
    }

    #roleOf(area) {
      const role = this.#terrain.get(area.kind)?.role ?? area.kind;
      return LOWEST_FIRST.includes(role) ? role : "open";
    }

    #valueText(value, role) {
      if (value.list) return (value.list.values ?? []).map((item) => this.#valueText(item, role)).join(", ");
      if (value.number !== undefined) return String(Number(value.number) / (role === "length" ? 1000 : 1));
      if (value.text !== undefined) return this.nameOf(value.text);
      return value.flag ? "" : "no";
    }

    #place({ x = 0, y = 0 }) {
      return [x * this.#scale, ((this.#state.depth ?? 0) - y) * this.#scale];
    }

    #points(points) {
      return points.map((point) => this.#place(point).join(",")).join(" ");
    }

    #extent() {
      return [(this.#state.width ?? 0) * this.#scale, (this.#state.depth ?? 0) * this.#scale];
    }

    #haloRadius({ base: { width = 0, depth = 0 } = {} }) {
      return Math.max((Math.hypot(width, depth) * this.#scale) / 2, SMALLEST_HALO);
    }

    #look(x, y, zoom) {
      const [width, depth] = this.#extent();
      const [across, down] = [(width + 2 * MARGIN) / zoom, (depth + 2 * MARGIN) / zoom];
      x = clamp(x, across / 2 - MARGIN, width + MARGIN - across / 2);
      y = clamp(y, down / 2 - MARGIN, depth + MARGIN - down / 2);
      this.#camera = { x, y, zoom };
      this.svg.setAttribute("viewBox", `${x - across / 2} ${y - down / 2} ${across} ${down}`);
      this.svg.style.setProperty("--shrink", zoom ** -0.7);
      this.svg.classList.toggle("zoomed", zoom > 1);
      this.svg.classList.toggle("close", zoom >= CLOSE_ZOOM);
    }

    #drawGround() {
      const { ground } = this.#layers;
      const { width = 0, depth = 0, lengthUnit = "" } = this.#state;
      const [across, down] = this.#extent();
      if (this.#size !== `${width} ${depth}`) this.resetZoom();
      this.#size = `${width} ${depth}`;
      add(ground, "rect", { class: "mat", width: across, height: down });
      const finest = Math.max(width, depth) / 14;
      const steps = lengthUnit === "in" ? [1, 3, 6, 12, 24] : [1, 5, 10, 20, 50];
      const step = steps.find((length) => length >= finest) ?? Math.ceil(finest);
      for (let x = step; x <= width; x += step) {
        const [at] = this.#place({ x });
        add(ground, "path", { class: "grid", d: `M${at} 0V${down}` });
        add(ground, "text", { class: "ruler", x: at, y: down + 14 }, String(x));
      }
      for (let y = step; y <= depth; y += step) {
        const [, at] = this.#place({ y });
        add(ground, "path", { class: "grid", d: `M0 ${at}H${across}` });
        add(ground, "text", { class: "ruler", x: -14, y: at }, String(y));
      }
      add(ground, "text", { class: "ruler", x: -12, y: down + 14 }, lengthUnit);
      const edges = new Map([
        ["north", `M0 -2H${across}`], ["south", `M0 ${down + 2}H${across}`],
        ["west", `M-2 0V${down}`], ["east", `M${across + 2} 0V${down}`],
      ]);
      for (const { id, edge } of this.#sides.values()) {
        if (edges.has(edge)) add(ground, "path", { class: `home ${this.sideClass(id)}`, d: edges.get(edge) });
      }
    }

    #drawArea(area) {
      const outline = area.outline?.points ?? [];
      if (!outline.length) return;
      const [role, points] = [this.#roleOf(area), this.#points(outline)];
      const classes = `area ${role} ${this.sideClass(area.side)}${area.hidden ? " unseen" : ""}`;
      const group = add(this.#layers.areas, "g", { class: classes, "data-area": area.id });
      add(group, "title", {}, this.describe(area.id).join("\n"));
      add(group, "polygon", { class: "outline", points });
      if (role in TEXTURES) add(group, "polygon", { points, fill: `url(#${this.#id}-${role})` });
      const [x, y] = this.#place(middle(outline));
      if (role === "objective") add(group, "path", { class: "flag", d: `M${x - 3} ${y + 8}v-17l11 4l-11 4` });
      const label = area.name || this.#terrain.get(area.kind)?.label || words(area.kind ?? "");
      const xs = outline.map((point) => this.#place(point)[0]);
      if (role === "objective" || label.length * 4.5 < Math.max(...xs) - Math.min(...xs)) {
        add(group, "text", { x, y: role === "objective" ? y + 17 : y }, label.slice(0, 40));
      }
    }

    #drawPiece(piece) {
      const [x, y] = this.#place(piece.position);
      const [width, depth] = ["width", "depth"].map((way) => (piece.base?.[way] ?? 0) * this.#scale);
      const group = add(piece.removed ? this.#layers.wrecks : this.#layers.pieces, "g", {
        class: `${piece.removed ? "wreck" : "piece"} ${this.sideClass(piece.side)}${piece.hidden ? " unseen" : ""}`,
        transform: `translate(${x} ${y})`,
        "data-piece": piece.id,
      });
      add(group, "title", {}, this.describe(piece.id).join("\n"));
      const half = Math.min(width, depth || width) / 2;
      if (piece.removed) {
        add(group, "path", { d: SYMBOLS.infantry, transform: `scale(${clamp(half, 4, 12)})` });
        return;
      }
      // The base is to scale. Its halo keeps a small one easy to see and to click.
      const radius = this.#haloRadius(piece);
      const small = radius === SMALLEST_HALO;
      if (small) add(group, "circle", { class: "halo", r: radius });
      group.classList.toggle("small", small);
      this.#taken.push({ x, y, across: radius * 0.8, down: radius * 0.8 });
      const turned = add(group, "g", { transform: `rotate(${piece.facing ?? 0})` });
      const nose = clamp(half * 0.55, 2, 6);
      const front = (depth || width) / 2;
      add(turned, "path", { class: "facing", d: `M${-nose} ${nose * 0.3 - front}h${2 * nose}L0 ${-front - nose}Z` });
      if (depth) add(turned, "rect", { class: "base", x: -width / 2, y: -depth / 2, width, height: depth, rx: half / 6 });
      else add(turned, "circle", { class: "base", r: half });
      if (Object.hasOwn(SYMBOLS, piece.role)) {
        add(turned, "path", { class: "symbol", d: SYMBOLS[piece.role], transform: `scale(${half * 0.62})` });
      }
      const carried = this.#passengers(piece.id).length;
      const notes = [piece.elevation && `↑${piece.elevation}`, carried && `+${carried}`].filter(Boolean);
      const badges = [...notes.map((text) => ({ text, tint: "tint-none" })), ...this.#badgesOf(piece)];
      this.#drawBadges(x, y - (small ? half : radius), badges, small);
    }

    #badgesOf(entity) {
      const traits = this.traitsOf(entity);
      const markers = traits.filter(({ role }) => role === "marker");
      const counters = traits.filter(({ role, text }) => role === "counter" && text !== "0");
      return [...markers, ...counters].map(({ label, text }) => {
        if (!this.#legend.has(label)) this.#legend.set(label, this.#badgeFor(label));
        const { letters, tint } = this.#legend.get(label);
        return { text: letters + text, tint };
      });
    }

    // Two labels with the same initials are told apart by their last letters.
    #badgeFor(label) {
      const rivals = [...this.#traits.values()].filter(({ role }) => role === "marker" || role === "counter");
      const first = rivals.find((term) => initials(term.label) === initials(label));
      const letters = initials(label) + (first && first.label !== label ? label.at(-1) : "");
      const rank = rivals.findIndex((term) => term.label === label);
      return { letters, label, tint: `tint-${Math.max(rank, 0) % TINTS}` };
    }

    // Lettered badges would bury small pieces, so those wear dots until the view is close.
    #drawBadges(x, y, badges, small) {
      if (!badges.length) return;
      const anchor = add(this.#layers.labels, "g", { class: small ? "small" : "", transform: `translate(${x} ${y})` });
      const shown = badges.slice(0, MOST_BADGES);
      if (badges.length > MOST_BADGES) shown[MOST_BADGES - 1] = { text: "…", tint: "tint-none" };
      const widths = shown.map(({ text }) => text.length * 5.6 + 4);
      const [group, total] = [add(anchor, "g", { class: "badge" }), widths.reduce((a, b) => a + b)];
      let left = -total / 2;
      shown.forEach(({ text, tint }, n) => {
        add(group, "rect", { class: tint, x: left, y: -12, width: widths[n] - 0.6, height: 11, rx: 3 });
        add(group, "text", { x: left + widths[n] / 2, y: -6.4 }, text);
        left += widths[n];
        if (small) add(anchor, "circle", { class: `pip ${tint}`, cx: (n - (shown.length - 1) / 2) * 4.6, cy: -4.5, r: 2.1 });
      });
      this.#taken.push({ x, y: y - 6, across: small ? 8 : total / 2, down: small ? 3 : 6 });
    }

    #drawUnitLabel(unit) {
      const name = [...(unit.name || unit.id)];
      const label = name.length > 22 ? `${name.slice(0, 21).join("")}…` : name.join("");
      const apart = (a, b) => Math.hypot(...["x", "y"].map((axis) => (a.position[axis] ?? 0) - (b.position[axis] ?? 0)));
      let unnamed = this.#standing(unit.id).sort((a, b) => (a.position.y ?? 0) - (b.position.y ?? 0));
      // Under each knot of its pieces, so that a scattered unit's name is never over empty ground.
      while (unnamed.length) {
        const knot = new Set(unnamed.slice(0, 1));
        for (const member of knot) {
          for (const other of unnamed) if (apart(member, other) * this.#scale < KNOT_GAP) knot.add(other);
        }
        const [lowest] = unnamed;
        const [, base] = this.#place(lowest.position);
        const row = [...knot].filter((piece) => base - this.#place(piece.position)[1] < 20);
        const badges = this.#badgesOf(unit).slice(0, MOST_BADGES).map(({ text }) => text);
        const [centre] = this.#place(middle(row.map((piece) => piece.position)));
        const width = [label, ...badges].join(" ").length * LETTER_WIDTH;
        const [x, y] = this.#roomFor(width, centre, base, this.#haloRadius(lowest));
        const text = add(this.#layers.labels, "text", { class: `unit ${this.sideClass(unit.side)}`, x, y }, label);
        if (badges.length) add(text, "tspan", {}, ` ${badges.join(" ")}`);
        unnamed = unnamed.filter((piece) => !knot.has(piece));
      }
    }

    // The place for a label, near a piece, that covers least of what is already drawn.
    #roomFor(width, x, y, radius) {
      const [aside, below] = [width / 2 + radius + 4, radius + 8];
      const offsets = [[0, below], [aside, 0], [-aside, 0], [0, -below], [width / 2, below], [-width / 2, below], [0, below + 12]];
      const boxes = offsets.map(([dx, dy]) => ({ x: x + dx, y: y + dy, across: width / 2, down: 6 }));
      const overlaps = (a, b) => Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
      const outside = (box) => box.x < box.across - MARGIN || box.x + box.across > this.#extent()[0] + MARGIN;
      const costs = boxes.map((box) => this.#taken.filter((other) => overlaps(box, other)).length + 9 * outside(box));
      const best = boxes[costs.indexOf(Math.min(...costs))];
      this.#taken.push(best);
      return [best.x, best.y];
    }

    #drawTrace({ pieceMoved, attackMade, pieceRemoved }) {
      const { moves, fire } = this.#layers;
      if (pieceMoved?.path?.length > 1) {
        const side = this.sideClass(this.#pieces.get(pieceMoved.piece)?.side);
        const [cx, cy] = this.#place(pieceMoved.path[0]);
        add(moves, "polyline", { class: `move ${side}`, points: this.#points(pieceMoved.path) });
        add(moves, "circle", { class: `origin ${side}`, cx, cy, r: 2.5 });
      }
      const target = attackMade && (attackMade.aim ?? this.locate(attackMade.target));
      if (target) {
        const from = this.locate(attackMade.attacker);
        const [cx, cy] = this.#place(target);
        if (from) add(fire, "polyline", { class: "shot", points: this.#points([from, target]) });
        add(fire, "circle", { class: "impact", cx, cy, r: 6 });
      }
      const fallen = pieceRemoved && this.locate(pieceRemoved.piece);
      if (fallen) {
        const d = "M0-11L3-4L10-6L5 0L10 6L3 4L0 11L-3 4L-10 6L-5 0L-10-6L-3-4Z";
        add(fire, "path", { class: "loss", d, transform: `translate(${this.#place(fallen)})` });
      }
    }

    #drawShape({ centre, radius = 0, polygon, path, point, label, tone = "reach" }) {
      const group = add(this.#layers.reach, "g", { class: `shape ${tone}` });
      const spot = centre ?? point;
      if (spot) {
        const [cx, cy] = this.#place(spot);
        add(group, "circle", { class: centre ? "region" : "dot", cx, cy, r: centre ? radius * this.#scale : 4 });
      }
      if (polygon) add(group, "polygon", { class: "region", points: this.#points(polygon.points ?? polygon) });
      if (path) add(group, "polyline", { points: this.#points(path) });
      const anchor = label && (spot ?? path?.at(-1) ?? middle(polygon?.points ?? polygon ?? []));
      if (anchor) {
        const [x, y] = this.#place(anchor);
        add(group, "text", { x, y: y - 14 }, label);
      }
    }

    #listen() {
      const { svg } = this;
      const drawn = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const under = (event, kind, entities) => entities.get(event.target.closest(`.${kind}`)?.dataset[kind]) ?? null;
      const onTable = (event) => {
        const { width = 0, depth = 0 } = this.#state;
        const spot = drawn(event);
        const [x, y] = [spot.x / this.#scale, depth - spot.y / this.#scale].map((n) => Math.round(n * 1000) / 1000);
        return x >= 0 && y >= 0 && x <= width && y <= depth ? { x, y } : null;
      };
      let grip = null;
      svg.addEventListener("pointerdown", (event) => {
        grip = { spot: drawn(event), x: event.clientX, y: event.clientY, dragged: false };
      });
      svg.addEventListener("pointermove", (event) => {
        const { x, y, zoom } = this.#camera;
        if (grip && event.buttons && zoom > 1) {
          grip.dragged ||= Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > DRAG_PIXELS;
          const spot = drawn(event);
          if (grip.dragged) this.#look(x + grip.spot.x - spot.x, y + grip.spot.y - spot.y, zoom);
        }
        this.#callbacks.onHover?.(onTable(event), under(event, "piece", this.#pieces));
      });
      svg.addEventListener("pointerleave", () => this.#callbacks.onHover?.(null, null));
      svg.addEventListener("click", (event) => {
        const { onPiece, onArea, onPoint } = this.#callbacks;
        const [point, dragged] = [onTable(event), grip?.dragged];
        const [piece, area] = [under(event, "piece", this.#pieces), under(event, "area", this.#areas)];
        grip = null;
        if (dragged) return;
        const taken = piece ? onPiece?.(piece, point ?? piece.position, event) : area && point && onArea?.(area, point, event);
        if (taken !== true && point) onPoint?.(point, event);
      });
      const zoom = (event) => {
        event.preventDefault();
        this.zoomBy(1.002 ** -clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200), drawn(event));
      };
      svg.addEventListener("wheel", zoom, { passive: false });
    }
  };
})();
