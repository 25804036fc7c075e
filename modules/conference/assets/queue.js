// The desk's queue. A decided finding stays in the list until it is loaded again, so that a slip can be put right.
const WORDS = { accept: "accepted", reject: "rejected", unsure: "unsure", undecided: "undecided" };
const KEYS = { a: "accept", r: "reject", u: "unsure", x: "undecided" };
const POLL_MS = 3000, TYPING_MS = 500, AHEAD = 10, MARGIN = 24;
const filters = [...byId("filters").querySelectorAll("[name]")];
const unsavedNotes = new Set();
let findings = [], current = null, asked = {}, complete = true, fetching = null;
let saving = Promise.resolve(), saves = 0, underWay = 0, noteTimer, searchTimer;

const reportOf = (item) => `papers/${encodeURIComponent(item.paper)}/#${encodeURIComponent(item.id)}`;
const said = (state) => (state.verdict === "undecided" ? "" : WORDS[state.verdict] + (state.by ? ` by ${state.by}` : ""));

tabs.queue = async () => {
  const query = Object.fromEntries(filters.map(({ name }) => [name, (chosen.get(name) ?? "").trim()]));
  asked = query;
  query.decision = { "": "undecided", any: "" }[query.decision] ?? query.decision;
  saveNotes();
  await saving;
  const reply = await ask("queue", query);
  if (query !== asked) return;
  fillChoices(reply.rules);
  const unread = ["pending", "failed"].filter((state) => reply.papers[state]).map((state) => `${reply.papers[state]} ${state}`);
  byId("total").value = counted(reply.total, "finding") + (unread.length ? ` (papers: ${unread.join(", ")})` : "");
  findings = [];
  byId("findings").replaceChildren();
  extend(reply);
  select(findings.find((item) => `${item.paper}/${item.id}` === chosen.get("at")) ?? findings[0]);
};

function fillChoices(rules) {
  const check = chosen.get("check");
  const choices = { check: rules.map(([name]) => name), rule: rules.filter(([name]) => !check || name === check).map(([, rule]) => rule) };
  for (const field of filters) {
    const value = chosen.get(field.name) ?? "";
    if (field.name in choices) {
      const names = [...new Set([...choices[field.name], value])].filter((name) => name).sort();
      field.replaceChildren(new Option(`Any ${field.name}`, ""), ...names.map((name) => new Option(name)));
    }
    if (field !== document.activeElement || field.tagName === "SELECT") field.value = value;
  }
}

function extend(reply) {
  for (const item of reply.findings) {
    item.mark = element("span", { className: "mark" });
    item.node = element("li", { onclick: () => select(item) },
      element("small", {}, chip(item.impact), ` ${item.paper} · ${item.rule} `, item.new && chip("new"), item.mark),
      element("p", {}, item.observation));
    findings.push(item);
    byId("findings").append(item.node);
    paint(item);
  }
  byId("more").hidden = complete = !reply.more;
}

function more() {
  const query = asked;
  fetching ??= ask("queue", { ...query, after: findings.at(-1).place })
    .then((reply) => query === asked && extend(reply), (error) => warn(error.message))
    .finally(() => { fetching = null; });
}

function select(item) {
  saveNotes();
  current?.node.removeAttribute("aria-current");
  byId("detail").hidden = !(current = item);
  if (!item) return;
  item.node.ariaCurrent = "true";
  item.node.scrollIntoView({ block: "nearest" });
  choose({ at: `${item.paper}/${item.id}` });
  const quotes = item.evidence.map(({ kind, place, quote, region }) => element("section", {}, element("small", {}, place),
    region && cutOut(item, ...region),
    quote && element(["code", "log"].includes(kind) ? "pre" : "blockquote", {}, quote)));
  const trace = item.trace.length && element("details", {}, element("summary", {}, "How it was judged"),
    ...item.trace.map((turn) => element("p", {}, turn)));
  byId("evidence").replaceChildren(element("div", {},
    element("a", { href: reportOf(item) }, `${item.paper}: ${item.title}`),
    element("h2", {}, item.observation),
    element("small", {}, chip(item.impact), ` ${item.severity} · ${item.check}, ${item.rule} · found by a ${item.source}`),
    element("p", {}, element("b", {}, "Fix: "), item.suggestion), ...quotes, trace));
  byId("evidence").scrollTop = 0;
  paint(item);
  if (!complete && findings.indexOf(item) >= findings.length - AHEAD) more();
}

// The marked part of a page, with a little of what lies around it.
function cutOut(item, page, [left, top, right, bottom]) {
  const shape = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  const holder = element("div", { className: "region" });
  ask("sheet", { paper: item.paper, page }).then((sheet) => {
    const frame = shape("svg", { viewBox: `0 ${top - MARGIN} ${sheet.width} ${bottom - top + 2 * MARGIN}`, role: "img" });
    frame.append(shape("image", sheet), shape("rect", { x: left, y: top, width: right - left, height: bottom - top }));
    holder.append(frame);
  }, (error) => holder.append(error.message));
  return holder;
}

function paint(item) {
  item.node.className = item.state.verdict;
  item.mark.textContent = said(item.state);
  if (item !== current) return;
  byId("status").value = unsavedNotes.has(item) ? "Note not saved yet" : said(item.state);
  const note = item.draft ?? item.state.note;
  if (byId("note").value !== note) byId("note").value = note;
  for (const button of byId("detail").querySelectorAll("[data-verdict]")) {
    button.ariaPressed = button.dataset.verdict === item.state.verdict && item.state.verdict !== "undecided";
  }
}

function named() {
  if (byId("name").value.trim()) return true;
  warn("Type your name first, and press Enter: each decision carries one.");
  byId("name").focus();
  return false;
}

// One at a time and in order. A finding shows as decided only once the server has it on disk.
function save(item, fields, then) {
  saves++, underWay++;
  saving = saving.then(async () => {
    const { paper, id, shown } = item;
    try {
      const reply = await ask("decide", { paper, id, shown, by: byId("name").value, ...fields() });
      item.state = reply.state;
      warn(reply.crossed ? `Not saved: this was just ${said(reply.state) || "cleared"}. Decide again to overrule that.` : "");
      if (reply.crossed) select(item);
      then?.();
    } catch (error) {
      warn(`Not saved (${paper}): ${error.message}`);
      if (findings.includes(item) && !then) select(item);
    }
    underWay--;
    paint(item);
  });
}

function decide(verdict) {
  if (!current || !named()) return;
  const item = current;
  saveNotes();
  save(item, () => ({ verdict: verdict === "undecided" ? null : verdict, seen_verdict: item.state.verdict }));
  const next = findings.slice(findings.indexOf(item) + 1)
    .find((other) => asked.decision !== "undecided" || other.state.verdict === "undecided");
  if (verdict !== "undecided" && next) select(next);
}

function saveNotes() {
  clearTimeout(noteTimer);
  for (const item of byId("name").value.trim() ? unsavedNotes : []) {
    let sent;
    save(item, () => ({ note: (sent = item.draft ?? item.state.note), seen_note: item.noteBase }), () => {
      item.noteBase = sent;
      if ((item.draft ?? sent) !== sent) return;
      item.draft = undefined;
      item.noteBase = item.state.note;
      unsavedNotes.delete(item);
    });
  }
}

// Other people's decisions, on the findings around the current one.
async function poll() {
  const place = findings.indexOf(current), near = findings.slice(Math.max(0, place - AHEAD), place + 3 * AHEAD), before = saves;
  if (document.hidden || currentTab() !== "queue" || underWay || !near.length) return;
  const states = await ask("states", { papers: near.map((item) => item.paper) }).catch(() => null);
  if (!states || saves !== before) return;
  for (const item of near) {
    item.state = states[item.paper]?.[item.id] ?? item.state;
    paint(item);
  }
  saveNotes();
}

function step(by) {
  select(findings[findings.indexOf(current) + by] ?? current);
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || currentTab() !== "queue") return;
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) event.target.blur();
    return;
  }
  const action = event.key in KEYS ? () => event.repeat || decide(KEYS[event.key]) : {
    j: () => step(1), ArrowDown: () => step(1), k: () => step(-1), ArrowUp: () => step(-1),
    n: () => current && named() && byId("note").focus(), o: () => current && location.assign(reportOf(current)),
    "/": () => filters[0].focus(),
  }[event.key];
  if (action) event.preventDefault(), action();
});
addEventListener("beforeunload", (event) => {
  saveNotes();
  if (underWay || unsavedNotes.size) event.preventDefault();
});
for (const field of filters) {
  field.oninput = () => {
    choose({ [field.name]: field.value, at: "", ...(field.name === "check" && { rule: "" }) });
    clearTimeout(searchTimer);
    searchTimer = setTimeout(show, field.tagName === "SELECT" ? 0 : TYPING_MS);
    if (field.tagName === "SELECT") field.blur();
  };
}
for (const button of byId("detail").querySelectorAll("[data-verdict]")) button.onclick = () => decide(button.dataset.verdict);
byId("note").oninput = () => {
  if (!unsavedNotes.has(current)) current.noteBase = current.state.note;
  current.draft = byId("note").value;
  unsavedNotes.add(current);
  paint(current);
  clearTimeout(noteTimer);
  noteTimer = setTimeout(() => named() && saveNotes(), TYPING_MS);
};
byId("note").onblur = saveNotes;
byId("name").value = localStorage.getItem("name") || byId("name").value;
if (byId("name").value) localStorage.setItem("name", byId("name").value);
byId("name").oninput = () => (localStorage.setItem("name", byId("name").value), warn(""));
byId("more").onclick = more;
setInterval(poll, POLL_MS);
