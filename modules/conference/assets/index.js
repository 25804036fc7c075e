"use strict";
const PAGE = 100;
const byId = (id) => document.getElementById(id);
const papers = JSON.parse(byId("papers").textContent);
const VIEWS = {
  "papers": () => true,
  "with errors": (paper) => paper.errors,
  "with new findings": (paper) => paper.new,
  "await approval": (paper) => paper.waiting,
  "without code": (paper) => paper.code === "none",
  "pending": (paper) => paper.state === "pending",
  "failed": (paper) => paper.state === "failed",
};
const TEXTS = { id: "Paper", title: "Title", state: "State", code: "Code" };
const NUMBERS = { errors: "Errors", warnings: "Warnings", new: "New", resolved: "Resolved", waiting: "To approve" };
const collator = new Intl.Collator("en", { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const state = { view: "papers", sort: "id", descending: false, page: 0 };

// Papers' words only ever become text nodes.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child));
  return node;
}

function row(paper) {
  const notes = [
    paper.reason,
    paper.first && element("a", { href: paper.first[0] }, paper.first[1]),
    ...paper.gone.map((text) => `Resolved: ${text}`),
  ].filter((note) => note);
  return element("tr", {},
    element("td", {}, paper.report ? element("a", { href: paper.report }, paper.id) : paper.id),
    element("td", { className: "title" }, paper.title, ...notes.map((note) => element("small", {}, note))),
    element("td", { className: paper.state }, paper.state),
    element("td", {}, paper.code ?? "–"),
    ...Object.keys(NUMBERS).map((key) => element("td", { className: "number" }, String(paper[key] ?? "–"))),
  );
}

function sort() {
  const key = state.sort;
  const order = key in NUMBERS
    ? (a, b) => (a[key] ?? -1) - (b[key] ?? -1)
    : (a, b) => collator.compare(a[key] ?? "", b[key] ?? "");
  papers.sort((a, b) => (state.descending ? order(b, a) : order(a, b)));
}

function draw(change) {
  Object.assign(state, { page: 0 }, change);
  if ("sort" in change) sort();
  const words = plain(byId("search").value).split(/\s+/);
  const shown = papers.filter((paper) => VIEWS[state.view](paper) && words.every((word) => paper.text.includes(word)));
  const start = state.page * PAGE, end = Math.min(start + PAGE, shown.length);
  byId("rows").replaceChildren(...shown.slice(start, end).map(row));
  byId("count").value = shown.length ? `${start + 1}–${end} of ${shown.length}` : "No paper matches";
  byId("previous").disabled = start === 0;
  byId("next").disabled = end === shown.length;
  for (const button of byId("views").children) button.ariaPressed = button.name === state.view;
  for (const cell of byId("columns").children) {
    cell.ariaSort = cell.firstChild.name !== state.sort ? "none" : state.descending ? "descending" : "ascending";
  }
}

for (const paper of papers) paper.text = plain([paper.id, paper.title, paper.reason, paper.first?.[1]].join(" "));
for (const [name, test] of Object.entries(VIEWS)) {
  const count = element("b", {}, papers.filter(test).length.toLocaleString("en"));
  byId("views").append(element("button", { name, onclick: () => draw({ view: name }) }, count, name));
}
for (const [name, label] of Object.entries({ ...TEXTS, ...NUMBERS })) {
  const onclick = () => draw({ sort: name, descending: state.sort === name ? !state.descending : name in NUMBERS });
  const className = name in NUMBERS ? "number" : "";
  byId("columns").append(element("th", { scope: "col", className }, element("button", { name, onclick }, label)));
}
byId("search").oninput = () => draw({});
byId("previous").onclick = () => draw({ page: state.page - 1 });
byId("next").onclick = () => draw({ page: state.page + 1 });
draw({ sort: "id" });
