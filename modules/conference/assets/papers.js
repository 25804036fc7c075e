// The list of papers, drawn a page at a time, and the overview.
const PAGE = 100;
const VIEWS = {
  "papers": () => true,
  "with findings on results": (paper) => paper.results,
  "with new findings": (paper) => paper.new,
  "differ when rerun": (paper) => paper.runs.some((run) => run.standing.includes("differ")),
  "await approval": (paper) => paper.waiting,
  "without code": (paper) => paper.code === "none",
  "pending": (paper) => paper.state === "pending",
  "failed": (paper) => paper.state === "failed",
};
const TEXTS = { id: "Paper", title: "Title" };
const NUMBERS = {
  results: "Results", reimplementation: "Reimplem.", presentation: "Presentation", undecided: "Undecided", new: "New",
};
const ORDERED = { ...NUMBERS, covered: "Checks", waiting: "Reproduction" };
const collator = new Intl.Collator("en", { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
let papers = [];

async function loadContent() {
  await (onDesk && saving);
  const content = onDesk ? await ask("content") : JSON.parse(byId("content").textContent);
  byId("overview").innerHTML = content.overview;
  papers = content.papers.sort((a, b) => collator.compare(a.id, b.id));
  for (const paper of papers) {
    paper.text = plain([paper.id, paper.title, paper.reason, paper.first?.[1]].join(" "));
    paper.covered = Object.values(paper.checks).filter((status) => ["ran", "partial"].includes(status)).length;
  }
  byId("views").replaceChildren(...Object.entries(VIEWS).map(([name, test]) => element("button",
    { name, onclick: () => drawPapers({ view: name }) }, element("b", {}, papers.filter(test).length.toLocaleString("en")), name)));
}

function coverageCell(paper) {
  const all = Object.entries(paper.checks);
  if (!all.length) return element("td", {}, "–");
  const lines = ["ran", "partial", "pending", "failed", "skipped"]
    .map((status) => [status, all.filter((check) => check[1] === status).map(([name]) => name).join(", ")])
    .filter(([, names]) => names).map(([status, names]) => element("small", {}, `${status}: ${names}`));
  const partial = all.filter(([, status]) => status === "partial").length;
  return element("td", { className: "coverage" },
    element("details", {}, element("summary", {}, `${paper.covered} of ${all.length}`), ...lines),
    partial && element("small", {}, `${partial} in part`), paper.code === "none" && element("small", {}, "no code"));
}

function runLine(run) {
  const gate = run.gate && element("a", { href: run.gate, target: "_blank" }, "Open the gate");
  return element("div", { title: run.about }, chip(run.standing), ` ${run.claim} `, gate,
    run.waits && !gate && element("small", {}, run.about));
}

// Verdicts and open gates are in view. A real repository has a dozen other entries, which are folded away.
function runsCell({ runs }) {
  const folded = runs.filter((run) => !run.ran && !("gate" in run));
  const counts = [...new Set(folded.map((run) => run.standing))]
    .map((standing) => `${folded.filter((run) => run.standing === standing).length} ${standing}`);
  return element("td", { className: "runs" }, ...runs.filter((run) => !folded.includes(run)).map(runLine),
    folded.length && element("details", {}, element("summary", {}, counts.join(", ")), ...folded.map(runLine)));
}

function paperRow(paper) {
  const report = paper.folder + (onDesk ? "" : "report.html");
  const first = paper.first && element("a", { href: `${report}#${encodeURIComponent(paper.first[0])}` }, paper.first[1]);
  const notes = [paper.reason, first, ...paper.gone].filter((note) => note).map((note) => element("small", {}, note));
  const count = (key) => (onDesk && key === "undecided" && paper[key]
    ? element("a", { href: `#${new URLSearchParams({ tab: "queue", paper: paper.id })}` }, String(paper[key]))
    : String(paper[key] ?? "–"));
  return element("tr", {},
    element("td", {}, paper.folder ? element("a", { href: report }, paper.id) : paper.id),
    element("td", { className: "title" }, paper.state !== "audited" && chip(paper.state), ` ${paper.title}`, ...notes),
    ...Object.keys(NUMBERS).map((key) => element("td", { className: "number" }, count(key))),
    coverageCell(paper),
    runsCell(paper),
  );
}

function drawPapers(changes) {
  if (changes) choose({ page: "", ...changes });
  const view = Object.hasOwn(VIEWS, chosen.get("view")) ? chosen.get("view") : "papers";
  const key = chosen.get("sort") ?? "results", descending = key in ORDERED !== chosen.has("reversed");
  const by = (name) => (a, b) => (a[name] ?? -1) - (b[name] ?? -1);
  const order = key in ORDERED
    ? (a, b) => by(key)(a, b) || by("results")(a, b) || by("reimplementation")(a, b) || by("presentation")(a, b)
    : (a, b) => collator.compare(a[key] ?? "", b[key] ?? "");
  const words = plain(chosen.get("find") ?? "").split(/\s+/);
  const shown = papers.filter((paper) => VIEWS[view](paper) && words.every((word) => paper.text.includes(word)))
    .sort((a, b) => (descending ? order(b, a) : order(a, b)));
  const page = Math.max(0, Math.min(Number(chosen.get("page")) || 0, Math.ceil(shown.length / PAGE) - 1));
  const start = page * PAGE, end = Math.min(start + PAGE, shown.length);
  byId("rows").replaceChildren(...shown.slice(start, end).map(paperRow));
  byId("count").value = shown.length ? `${start + 1}–${end} of ${shown.length}` : "No paper matches";
  Object.assign(byId("previous"), { disabled: start === 0, onclick: () => drawPapers({ page: page - 1 }) });
  Object.assign(byId("next"), { disabled: end === shown.length, onclick: () => drawPapers({ page: page + 1 }) });
  for (const button of byId("views").children) button.ariaPressed = button.name === view;
  for (const cell of byId("columns").children) {
    cell.ariaSort = cell.firstChild.name !== key ? "none" : descending ? "descending" : "ascending";
  }
}

for (const [name, label] of Object.entries({ ...TEXTS, ...ORDERED })) {
  const again = () => (chosen.get("sort") ?? "results") === name && !chosen.has("reversed");
  const onclick = () => drawPapers({ sort: name, reversed: again() ? "1" : "" });
  const className = name in NUMBERS ? "number" : "";
  byId("columns").append(element("th", { scope: "col", className }, element("button", { name, onclick }, label)));
}
byId("search").oninput = () => drawPapers({ find: byId("search").value });
tabs.overview = loadContent;
tabs.papers = async () => {
  byId("search").value = chosen.get("find") ?? "";
  await loadContent();
  drawPapers();
};
