"use strict";
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const cards = all(".finding");
const lights = all("[data-marks]");
const filters = all("#filters select");
const namesOf = (light) => light.dataset.marks.split(" ");
const idsOf = (light) => namesOf(light).map((name) => name.slice(0, name.lastIndexOf("/")));
const shown = () => cards.filter((card) => !card.hidden);
const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
let current = null;

// Pages are unpacked as they come near the screen.
const pictures = new IntersectionObserver((entries) => entries.filter((entry) => entry.isIntersecting).forEach(async ({ target }) => {
  pictures.unobserve(target);
  const image = one("img", target);
  const packed = bytesOf(image.dataset.picture);
  const bytes = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  image.src = URL.createObjectURL(new Blob([bytes], { type: image.dataset.type }));
}), { root: one("#paper"), rootMargin: "100% 0px" });
all(".sheet").forEach((sheet) => pictures.observe(sheet));

function showPanel(name) {
  document.body.dataset.panel = name;
  all("[data-tab]").forEach((tab) => tab.setAttribute("aria-pressed", tab.dataset.tab === name));
}

function showFile(index) {
  one("#files").selectedIndex = index;
  all(".listing").forEach((listing, position) => { listing.hidden = position !== index; });
}

function reveal(light) {
  const listing = light.closest(".listing");
  if (listing) showFile(all(".listing").indexOf(listing));
  const panel = light.closest(".panel");
  panel.scrollTop += light.getBoundingClientRect().top - panel.getBoundingClientRect().top - panel.clientHeight / 3;
}

const lightOf = (button) => lights.find((light) => namesOf(light).includes(button.dataset.mark));

// The panel that was clicked in stays where it is.
function select(card, clicked) {
  current = card;
  cards.forEach((other) => other.classList.toggle("current", other === card));
  lights.forEach((light) => light.classList.toggle("current", idsOf(light).includes(card?.dataset.id)));
  if (!card) return;
  one("#gone").hidden = true;
  history.replaceState(null, "", `#f-${card.dataset.id}`);
  const places = [...all("[data-mark]:not([data-context])", card), ...all("[data-context]", card)].map(lightOf).filter(Boolean);
  for (const panel of all("#paper, #code")) {
    const light = places.find((place) => panel.contains(place));
    if (light && panel !== clicked) reveal(light);
    panel.classList.toggle("idle", !light);
    if (panel.id === "code") one("#no-code").hidden = Boolean(light);
  }
  card.scrollIntoView({ block: card.offsetHeight > one("#list").clientHeight ? "start" : "nearest" });
}

// What a finding says and what was noted on it, without the labels around that.
const SAID = ".kind, .why, .fix, .evidence :is(pre, blockquote, a, button), .exchange li, .note, textarea";
const textOf = (card) => [card.dataset.id, ...all(SAID, card).map((part) => part.matches("textarea") ? part.value : part.textContent)].join(" ");
// A word matches from its start, so that "rate" does not find "separate".
const wordStart = (word) => new RegExp((/^[\p{L}\p{N}]/u.test(word) ? "(?<![\\p{L}\\p{N}])" : "") + word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "iu");

function filter() {
  const words = one("#search").value.split(/\s+/).filter(Boolean).map(wordStart);
  for (const card of cards) {
    const text = words.length ? textOf(card) : "";
    const chosen = filters.every(({ name, value }) => !value || card.dataset[name] === value);
    card.hidden = !chosen || !words.every((word) => word.test(text));
  }
  const ids = new Set(shown().map((card) => card.dataset.id));
  lights.forEach((light) => light.classList.toggle("off", !idsOf(light).some((id) => ids.has(id))));
  all(".panel [data-finding]").forEach((badge) => badge.classList.toggle("off", !ids.has(badge.dataset.finding)));
  all(".group").forEach((group) => { group.hidden = !shown().some((card) => card.dataset.impact === group.dataset.impact); });
  one("#shown").value = `${ids.size} of ${cards.length}`;
  one("#none").hidden = ids.size > 0;
}

function route() {
  const slight = all(".slight").find((item) => `#${item.id}` === location.hash);
  document.body.dataset.view = location.hash.length > 1 && !slight ? "findings" : "summary";
  if (slight) {
    slight.open = true;
    slight.scrollIntoView();
  }
  if (document.body.dataset.view === "summary") return;
  const card = cards.find((item) => `#f-${item.dataset.id}` === location.hash);
  if (!card && location.hash.startsWith("#f-")) {
    select(null);
    showPanel("findings");
    one("#gone code").textContent = location.hash.slice(3);
    one("#gone").hidden = false;
    one("#list").scrollTop = 0;
    return;
  }
  if (card?.hidden) {
    one("#filters").reset();
    filter();
  }
  select(card ?? current ?? shown()[0]);
}

// The verdicts are the server's, so they include those given in another window.
function recount({ verdicts, total }) {
  for (const card of cards) {
    const verdict = verdicts[card.dataset.id] ?? "undecided";
    const state = one(".state", card);
    if (verdict !== card.dataset.decision) one(".signed", card)?.remove();
    card.dataset.decision = state.dataset.state = state.textContent = verdict;
    all("[data-verdict]", card).forEach((button) => button.setAttribute("aria-pressed", button.dataset.verdict === verdict));
  }
  const standing = cards.filter((card) => card.dataset.decision !== "reject");
  one("#total").textContent = total;
  one("#standing").textContent = standing.length;
  for (const tile of all("[data-only]")) {
    const count = standing.filter((card) => card.dataset.impact === tile.dataset.only).length;
    one("b", tile).textContent = count;
    tile.disabled = !count;
  }
  all(".top").forEach((top, index) => { top.hidden = !standing.slice(0, 5).includes(cards[index]); });
}

function paintDiff(pre, text) {
  pre.replaceChildren(...text.split(/(?<=\n)/).map((line) => {
    const tag = /^(\+\+\+|---) /.test(line) ? null : { "+": "ins", "-": "del" }[line[0]];
    return Object.assign(document.createElement(tag ?? "span"), { textContent: line });
  }));
}

async function pickSide(card, button) {
  const [patch, refusal] = all(".patch, .refusal", card);
  all("[data-edit]", card).forEach((side) => side.setAttribute("aria-pressed", side === button));
  patch.hidden = true;
  const reply = await post(card, "patch", { edit: Number(button.dataset.edit) }, refusal);
  if (!reply || button.getAttribute("aria-pressed") !== "true") return;
  const bytes = bytesOf(reply.patch);
  paintDiff(one("pre", patch), new TextDecoder().decode(bytes));
  one("a", patch).href = URL.createObjectURL(new Blob([bytes]));
  one(".folder", patch).textContent = reply.folder;
  refusal.value = "";
  patch.hidden = false;
  one("pre", patch).scrollTop = one("del", patch).offsetTop - 30;
}

async function post(card, action, fields, status = one(".decide output", card)) {
  if ("shared" in document.body.dataset && localStorage.getItem("name") === null) {
    localStorage.setItem("name", prompt("Your name, which each decision carries:") ?? "");
  }
  const body = JSON.stringify({ id: card.dataset.id, shown: document.body.dataset.shown, by: localStorage.getItem("name") ?? "", ...fields });
  status.value = { contest: "Asking the model…", patch: "Making the patch…", decide: "Saving…" }[action];
  try {
    // Browsers let only a small request outlive its page.
    const reply = await fetch(action, { method: "POST", body, keepalive: action === "decide" && body.length < 15000 });
    if (reply.ok) return await reply.json();
    status.value = await reply.text();
  } catch {
    status.value = "Not saved: paperaudit view has stopped.";
  }
  return null;
}

// A note's defaultValue is what the server last had of it.
const isUnsaved = (note) => note.value !== note.defaultValue;

async function send(card, fields) {
  const note = one("textarea", card);
  const status = one(".decide output", card);
  const typed = note.value;
  if (isUnsaved(note)) Object.assign(fields, { note: typed, seen: note.defaultValue });
  if (!Object.keys(fields).length) {
    if (status.value === "Saving…") status.value = "Saved";
    return;
  }
  const saved = await post(card, "decide", fields);
  if (!saved) return;
  // The reply may hold what was written in another window. If typing has gone on, the next save joins the two.
  const latest = note.value;
  note.defaultValue = latest === typed ? saved.note : typed;
  const text = latest === typed ? saved.note : latest;
  if (note.value !== text) note.value = text;
  one(".signed", card)?.remove();
  recount(saved);
  status.value = isUnsaved(note) ? "Saving…" : "Saved";
}

// Saves go out one at a time, so that the last one made is the one that is kept.
let saving = Promise.resolve();
const save = (card, fields = () => ({})) => (saving = saving.then(() => send(card, fields())));
const unsavedCards = () => all(".decide textarea").filter(isUnsaved).map((note) => note.closest(".finding"));

async function contest(card) {
  await save(card);
  if (!(await post(card, "contest", { note: one("textarea", card).value }))) return;
  await Promise.all(unsavedCards().map((other) => save(other)));
  if (document.activeElement.matches("textarea") || unsavedCards().length) one(".decide output", card).value = "Answered. Reload to read it.";
  else location.reload();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const panel = target.closest(".panel");
  const card = target.closest(".finding");
  const badge = target.closest(".panel [data-finding]");
  const tile = target.closest("[data-only]:enabled");
  const side = target.closest("[data-edit]:enabled");
  // On a page the selectable words lie above the highlights.
  const hits = document.elementsFromPoint(event.clientX, event.clientY).map((hit) => hit.closest(".light:not(.off)")).filter(Boolean);
  if (target.dataset.tab) {
    showPanel(target.dataset.tab);
    select(current);
  } else if (tile) {
    one("#filters").reset();
    one("[name=impact]").value = tile.dataset.only;
    filter();
    location.hash = `#f-${shown()[0].dataset.id}`;
  } else if (side) {
    pickSide(card, side);
  } else if (target.dataset.mark) {
    const light = lightOf(target);
    if (light) showPanel(light.closest(".panel").id), reveal(light);
  } else if (target.dataset.verdict) {
    save(card, () => ({ verdict: card.dataset.decision === target.dataset.verdict ? null : target.dataset.verdict }));
  } else if ("contest" in target.dataset) {
    contest(card);
  } else if (badge || (hits.length && getSelection().isCollapsed)) {
    event.preventDefault();
    const ids = badge ? [badge.dataset.finding] : hits.flatMap(idsOf);
    const under = shown().filter((item) => ids.includes(item.dataset.id));
    showPanel("findings");
    select(under[(under.indexOf(current) + 1) % under.length], panel);
  } else if (card && card !== current) {
    select(card);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const step = { j: 1, k: -1 }[event.key];
  const verdict = { a: "accept", r: "reject", u: "unsure" }[event.key];
  const working = document.body.dataset.view === "findings";
  if (step || event.key === "/") {
    event.preventDefault();
    document.body.dataset.view = "findings";
    const list = shown();
    select(list[list.indexOf(current) + (working && step ? step : 0)] ?? current ?? list[0]);
    if (!step) one("#search").focus();
  } else if (verdict && working && current) {
    one(`[data-verdict=${verdict}]`, current)?.click();
  }
});

for (const choice of filters) {
  const values = choice.name === "decision" ? ["undecided", "accept", "reject", "unsure"] : cards.map((card) => card.dataset[choice.name]).sort();
  new Set(values.filter(Boolean)).forEach((value) => choice.add(new Option(value)));
  choice.hidden = choice.length === 1;
}
// A reload may be answered before the leaving page's last save arrives, so the tab remembers that note too.
const keyOf = (card) => location.pathname + card.dataset.id;
addEventListener("pagehide", () => unsavedCards().forEach((card) => {
  const note = one("textarea", card);
  send(card, {});
  sessionStorage.setItem(keyOf(card), JSON.stringify([note.defaultValue, note.value]));
}));
for (const note of all(".decide textarea")) {
  const card = note.closest(".finding");
  let pause;
  note.addEventListener("input", () => {
    one(".decide output", card).value = "Saving…";
    clearTimeout(pause);
    pause = setTimeout(() => save(card), 800);
  });
  const [seen, typed] = JSON.parse(sessionStorage.getItem(keyOf(card))) ?? [];
  sessionStorage.removeItem(keyOf(card));
  if (note.defaultValue === seen) {
    note.value = typed;
    save(card);
  }
}
one("#filters").addEventListener("submit", (event) => event.preventDefault());
one("#filters").addEventListener("input", () => {
  filter();
  if (!current || current.hidden) select(shown()[0]);
});
one("#files")?.addEventListener("change", (event) => showFile(event.target.selectedIndex));
all(".diff").forEach((pre) => paintDiff(pre, pre.textContent));
addEventListener("hashchange", route);
showPanel("findings");
filter();
route();
