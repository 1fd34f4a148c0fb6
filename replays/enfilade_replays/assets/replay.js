// The replay page: a timeline over frames that were folded beforehand, one for each record.
// Text goes in through textContent only.
(() => {
  const byId = (id) => document.getElementById(id);
  const data = JSON.parse(byId("data").textContent);
  const rules = new Map(data.ruleset.rules.map(({ name, label }) => [name, label]));
  const players = new Map(data.players);
  const GROUPS = ["sides", "units", "pieces", "areas"];
  const QUIET_MS = 350;
  const EVENTFUL_MS = 1200;
  const GAUGE_DEVIATIONS = 3;

  let frames = [];
  let version = 1;
  let inspected = null;
  let timer = null;
  const frameAt = (n) => frames[n - 1];

  const table = new EnfiladeTable(byId("table"), {
    onPiece: (piece) => inspect(piece.id),
    onArea: (area) => inspect(area.id),
    onPoint: () => inspect(null),
  });
  table.setRuleset(data.ruleset);

  function add(parent, tag, className = "", text = "") {
    return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
  }

  function stateAt(n) {
    const groups = Object.fromEntries(GROUPS.map((group) => [group, new Map()]));
    for (const frame of frames.slice(0, n)) {
      for (const [group, id, entity] of frame.changes) {
        if (entity) groups[group].set(id, entity);
        else groups[group].delete(id);
      }
    }
    const lists = GROUPS.map((group) => [group, [...groups[group].values()]]);
    return { ...frameAt(n).table, ...Object.fromEntries(lists) };
  }

  // Along the line of play that led here, so that undone rolls do not count.
  function luckOf(side) {
    const sums = [0, 0, 0, 0, 0, 0, 0];
    for (let frame = frameAt(version); frame; frame = frameAt(frame.parent)) {
      for (const { roll } of frame.lines) {
        if (roll?.side === side) roll.luck.forEach((term, index) => (sums[index] += term));
      }
    }
    const [tests, passed, expectedPasses, variance, otherDice, pips, expectedPips] = sums;
    const deviations = variance ? (passed - expectedPasses) / Math.sqrt(variance) : 0;
    return { tests, passed, expectedPasses, deviations, otherDice, pips, expectedPips };
  }

  function showSide(side, state) {
    const card = add(byId("sides"), "div", table.sideClass(side.id));
    const names = (side.seats ?? []).map((seat) => players.get(seat)).filter(Boolean);
    add(card, "h2", "", (side.name || side.id) + (names.length ? ` (${names.join(", ")})` : ""));
    const pieces = state.pieces.filter((piece) => piece.side === side.id && piece.role !== "marker");
    const gone = pieces.filter((piece) => piece.removed).length;
    const waiting = pieces.filter((piece) => !piece.removed && !piece.position && !piece.carrier).length;
    const reserve = waiting ? `, ${waiting} off the table` : "";
    add(card, "p", "", `${pieces.length - gone - waiting} in play${reserve}, ${gone} removed`);
    for (const { label, text } of table.traitsOf(side)) add(card, "p", "", text ? `${label}: ${text}` : label);
    const luck = luckOf(side.id);
    const gauge = add(card, "div", "gauge");
    const share = 50 * Math.max(-1, Math.min(1, luck.deviations / GAUGE_DEVIATIONS));
    Object.assign(add(gauge, "span").style, { left: `${50 + Math.min(share, 0)}%`, width: `${Math.abs(share)}%` });
    gauge.title = `Luck: ${luck.deviations.toFixed(1)} standard deviations from average`;
    add(card, "p", "luck", `Passed ${luck.passed} of ${luck.tests}; expected ${luck.expectedPasses.toFixed(1)}`);
    if (luck.otherDice) add(card, "p", "", `Other pips ${luck.pips}; expected ${luck.expectedPips}`);
  }

  function showRoll(line, { faces, passes, chance, rule }) {
    const why = add(line, "span", "why");
    faces.forEach((face, index) => add(why, "span", `die ${passes ? (passes[index] ? "passed" : "failed") : ""}`, face));
    const odds = chance === null ? "" : `${Math.round(chance * 100)}% chance`;
    add(why, "span", "", ` ${[odds, rules.get(rule)].filter(Boolean).join(" · ")}`);
  }

  function listFrames() {
    const [log, ticks] = [byId("log"), byId("ticks")];
    log.replaceChildren();
    ticks.replaceChildren();
    const along = (steps) => `${(100 * steps) / Math.max(frames.length - 1, 1)}%`;
    let turn = 0;
    frames.forEach((frame, index) => {
      const item = add(log, "li", `${table.sideClass(frame.side)}${frame.fate ? " undone" : ""}`);
      item.addEventListener("click", () => jump(index + 1));
      const headline = add(item, "p", "headline");
      add(headline, "span", "version", index + 1);
      add(headline, "span", "words", frame.headline);
      if (frame.fate) add(headline, "span", "tag", frame.fate);
      for (const { type, text, roll } of frame.lines) {
        const line = add(item, "p", `line ${type}`);
        add(line, "span", "words", text);
        if (roll) showRoll(line, roll);
      }
      if (frame.fate) {
        Object.assign(add(ticks, "span", "undone").style, { left: along(index - 0.5), width: along(1) });
      } else if (frame.table.turn !== turn) {
        turn = frame.table.turn;
        add(ticks, "span", "turn", turn).style.left = along(index);
      }
    });
  }

  function inspect(id) {
    inspected = id;
    const [details, lines] = [byId("details"), table.describe(id)];
    details.replaceChildren();
    details.hidden = !lines.length;
    for (const line of lines) add(details, "p", "", line);
    table.overlay({ selected: lines.length ? [id] : [] });
    return true;
  }

  function show(n) {
    version = Math.min(Math.max(n, 1), frames.length);
    const [frame, state, log] = [frameAt(version), stateAt(version), byId("log")];
    table.draw(state, frame.traces);
    inspect(inspected);
    const turn = state.turn ? `Turn ${state.turn}${state.turnLimit ? ` of ${state.turnLimit}` : ""}` : "Set-up";
    const stage = state.result || state.phase.replaceAll("-", " ");
    byId("status").textContent = [data.ruleset.name, turn, stage].filter(Boolean).join(" · ");
    byId("position").textContent = `${version} / ${frames.length}`;
    byId("scrubber").value = version;
    Object.assign(byId("fate"), { hidden: !frame.fate, textContent: `This was later ${frame.fate}` });
    document.querySelector("main").classList.toggle("undone", Boolean(frame.fate));
    byId("legend").replaceChildren();
    for (const { letters, label, tint } of table.legend()) {
      add(byId("legend"), "b", tint, letters);
      add(byId("legend"), "span", "", label);
    }
    byId("sides").replaceChildren();
    for (const side of state.sides) showSide(side, state);
    log.querySelector(".current")?.classList.remove("current");
    const item = log.children[version - 1];
    item.classList.add("current");
    log.scrollTop = item.offsetTop - Math.max((log.clientHeight - item.offsetHeight) / 2, 0);
  }

  // The nearest record in a direction that is wanted, or else the end of the game that way.
  function seek(direction, wanted = () => true) {
    let n = version + direction;
    while (frameAt(n) && ((byId("skip").checked && frameAt(n).fate) || !wanted(n))) n += direction;
    return n;
  }
  const rollsDice = (n) => frameAt(n).lines.some((line) => line.roll);
  const beginsTurn = (n) => frameAt(n).table.turn !== frameAt(n - 1)?.table.turn;

  function pause() {
    clearTimeout(timer);
    timer = null;
    byId("play").textContent = "Play";
  }

  function playOn() {
    if (version === frames.length) return pause();
    byId("play").textContent = "Pause";
    const wait = frameAt(version).traces.length || rollsDice(version) ? EVENTFUL_MS : QUIET_MS;
    timer = setTimeout(() => {
      show(seek(1));
      playOn();
    }, wait / byId("speed").value);
  }

  function togglePlay() {
    if (timer) return pause();
    if (version === frames.length) show(1);
    playOn();
  }

  function jump(n) {
    pause();
    show(n);
  }

  function chooseView(index) {
    byId("view").selectedIndex = index;
    frames = data.views[index].frames.map((number) => data.frames[number]);
    byId("scrubber").max = frames.length;
    table.draw(stateAt(1)); // The log's colours come from the table's sides.
    listFrames();
    show(version);
  }

  const linked = () => Number.parseInt(location.hash.slice(1), 10);
  const keys = new Map(Object.entries({
    " ": togglePlay,
    ArrowRight: (shifted) => jump(shifted ? seek(1, rollsDice) : seek(1)),
    ArrowLeft: (shifted) => jump(shifted ? seek(-1, rollsDice) : seek(-1)),
    ArrowDown: () => jump(seek(1, beginsTurn)),
    ArrowUp: () => jump(seek(-1, beginsTurn)),
    Home: () => jump(1),
    End: () => jump(frames.length),
    Escape: () => inspect(null),
    v: () => chooseView((byId("view").selectedIndex + 1) % data.views.length),
    "+": () => table.zoomBy(1.4),
    "=": () => table.zoomBy(1.4),
    "-": () => table.zoomBy(1 / 1.4),
    0: () => table.resetZoom(),
  }));
  addEventListener("keydown", (event) => {
    const act = keys.get(event.key.length === 1 ? event.key.toLowerCase() : event.key);
    const ownKeys = event.target.matches("select") ? [" ", "ArrowUp", "ArrowDown"] : event.target.matches("#skip") ? [" "] : [];
    if (!act || ownKeys.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act(event.shiftKey);
  });
  const buttons = { first: "Home", back: "ArrowLeft", play: " ", forward: "ArrowRight", last: "End" };
  for (const [id, key] of Object.entries(buttons)) byId(id).addEventListener("click", () => keys.get(key)(false));
  byId("scrubber").addEventListener("input", (event) => jump(event.target.valueAsNumber));
  byId("view").addEventListener("change", (event) => chooseView(event.target.selectedIndex));
  addEventListener("hashchange", () => jump(linked() || 1));

  for (const { label } of data.views) add(byId("view"), "option", "", label);
  // The first record lays a bare table, so open on the first that has anything on it.
  const furnished = data.views[0].frames.findIndex((n) => data.frames[n].changes.some(([group]) => group !== "sides"));
  version = linked() || furnished + 1;
  chooseView(0);
})();
