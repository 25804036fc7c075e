"use strict";
// What all tabs share. Whatever a person has chosen is kept in the address, after the #.
const byId = (id) => document.getElementById(id);
const onDesk = !byId("content");
const tabs = {};
let chosen = new URLSearchParams();

// Papers' words only ever become text nodes.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child));
  return node;
}

const chip = (text) => element("span", { className: `chip ${text.replaceAll(" ", "-")}` }, text);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const currentTab = () => (Object.hasOwn(tabs, chosen.get("tab")) ? chosen.get("tab") : onDesk ? "queue" : "papers");

function choose(changes) {
  for (const [name, value] of Object.entries(changes)) value ? chosen.set(name, value) : chosen.delete(name);
  history.replaceState(null, "", `#${chosen}`);
  sessionStorage.setItem("chosen", chosen);
  for (const link of byId("tabs").children) {
    link.hash = new URLSearchParams({ ...Object.fromEntries(chosen), tab: link.dataset.tab });
  }
}

function warn(text) {
  Object.assign(byId("alert"), { textContent: text, hidden: !text });
}

async function ask(action, fields = {}) {
  const body = JSON.stringify(fields);
  // Browsers let only a small request outlive its page.
  const reply = await fetch(action, { method: "POST", body, keepalive: action === "decide" && body.length < 15000 })
    .catch(() => Promise.reject(new Error("The desk's server does not answer. Start it again.")));
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

async function show() {
  // A report's link back does not know what was chosen here.
  chosen = new URLSearchParams(location.hash === "#back" ? sessionStorage.getItem("chosen") ?? "" : location.hash.slice(1));
  choose({});
  const tab = currentTab();
  for (const link of byId("tabs").children) {
    link.ariaCurrent = link.dataset.tab === tab ? "page" : null;
    byId(link.dataset.tab).hidden = link.dataset.tab !== tab;
  }
  await tabs[tab]().catch((error) => warn(error.message));
}

function start() {
  addEventListener("hashchange", show);
  show();
}
