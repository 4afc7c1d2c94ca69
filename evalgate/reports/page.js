"use strict";
// The case browser. Everything from the report becomes a text node; nothing is ever parsed as markup.

const PAGE = 100; // rows added to the list at a time
const LARGEST_DIFF = 4e6; // cells of the table that aligns two answers

const byId = (id) => document.getElementById(id);
const { statuses, cases } = JSON.parse(byId("data").textContent);
const list = byId("list");
const view = { status: null, matches: [], selected: 0 };

function element(name, className, ...children) {
  const node = document.createElement(name);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

const answerOf = (side) => side?.pieces?.join("") ?? "";
const statusOf = (entry) => element("span", `status ${entry.status}`, statuses[entry.status]);

// For each text, a flag for every character of the words that the other text lacks.
function differences(...texts) {
  const [left, right] = texts.map((text) => [...text.matchAll(/[\p{L}\p{N}]+|\S/gu)]);
  const flags = texts.map((text) => new Uint8Array(text.length));
  const same = (i, j) => left[i][0] === right[j][0];
  let start = 0;
  let [leftEnd, rightEnd] = [left.length, right.length];
  while (start < leftEnd && start < rightEnd && same(start, start)) start++;
  while (start < leftEnd && start < rightEnd && same(leftEnd - 1, rightEnd - 1)) leftEnd--, rightEnd--;

  // The longest common subsequence of what is left; past the limit, all of that counts as different.
  const width = rightEnd - start + 1;
  const cells = (leftEnd - start + 1) * width;
  const common = cells <= LARGEST_DIFF ? new Uint16Array(cells) : null;
  const at = (i, j) => (i - start) * width + j - start;
  for (let i = leftEnd - 1; common && i >= start; i--) {
    for (let j = rightEnd - 1; j >= start; j--) {
      common[at(i, j)] = same(i, j) ? common[at(i + 1, j + 1)] + 1 : Math.max(common[at(i + 1, j)], common[at(i, j + 1)]);
    }
  }
  const flag = (side, words, index) => {
    const previous = words[index - 1];
    const from = previous && flags[side][previous.index] ? previous.index : words[index].index;
    flags[side].fill(1, from, words[index].index + words[index][0].length);
  };
  for (let i = start, j = start; i < leftEnd || j < rightEnd; ) {
    const both = common && i < leftEnd && j < rightEnd;
    if (both && same(i, j)) i++, j++;
    else if (both ? common[at(i + 1, j)] >= common[at(i, j + 1)] : i < leftEnd) flag(0, left, i++);
    else flag(1, right, j++);
  }
  return flags;
}

function shaded(text, flags) {
  const nodes = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    while (end < text.length && flags[end] === flags[start]) end++;
    nodes.push(flags[start] ? element("span", "differs", text.slice(start, end)) : text.slice(start, end));
  }
  return nodes;
}

function sideOf(name, side, flags) {
  const heading = element(
    "h3",
    "",
    `${name} `,
    element("span", side.passed ? "passes" : "fails", side.passed ? "passes" : "fails"),
    element("span", "quiet", (side.figures ?? []).map((figure) => ` · ${figure}`)),
  );
  let offset = 0;
  const pieces = (side.pieces ?? []).flatMap((text, index) => {
    offset += text.length;
    if (index % 2) return element("mark", "", text);
    return flags ? shaded(text, flags.subarray(offset - text.length, offset)) : text;
  });
  const absent = element("span", "quiet", side.pieces ? "(empty)" : "(no answer)");
  return [
    element("div", "", heading, (side.failures ?? []).map((message) => element("p", "fails", message))),
    element("div", `answer ${name.toLowerCase()}`, answerOf(side) ? pieces : absent),
  ];
}

function showCase() {
  const entry = view.matches[view.selected];
  if (!entry) return byId("detail").replaceChildren(element("p", "quiet", "No case matches."));
  const compare = entry.baseline?.pieces && entry.candidate.pieces && byId("differences").checked;
  const flags = compare ? differences(answerOf(entry.baseline), answerOf(entry.candidate)) : [];
  const about = element("span", "quiet", [entry.place, ...entry.tags].map((part) => ` · ${part}`));
  const baseline = entry.baseline && sideOf("Baseline", entry.baseline, flags[0]);
  const body = element(
    "div",
    "",
    element("h2", "", statusOf(entry), entry.id, about),
    element("p", "question", entry.question),
    (entry.remarks ?? []).map((remark) => element("p", "point", remark)),
    element("div", "sides", baseline, sideOf("Candidate", entry.candidate, flags[1])),
    entry.step && element("p", "remedy", entry.step[0]),
    entry.step && element("p", "waive", "To waive it: ", element("code", "", entry.step[1])),
  );
  byId("detail").replaceChildren(body);
  byId("detail").scrollTop = 0;
}

function extendList(length) {
  for (let index = list.children.length; index < Math.min(length, view.matches.length); index++) {
    const entry = view.matches[index];
    const question = element("div", "quiet", entry.question.slice(0, 200));
    const row = element("div", "", statusOf(entry), element("div", "", entry.id), question);
    row.id = `row-${index}`;
    row.setAttribute("role", "option");
    row.onclick = () => select(index);
    list.append(row);
  }
}

function select(index) {
  list.children[view.selected]?.removeAttribute("aria-selected");
  view.selected = Math.max(0, Math.min(index, view.matches.length - 1));
  extendList(view.selected + PAGE);
  list.children[view.selected]?.setAttribute("aria-selected", "true");
  list.setAttribute("aria-activedescendant", `row-${view.selected}`);
  showCase();
}

function searchable(entry) {
  const { id, question, baseline, candidate } = entry;
  entry.text ??= [id, question, answerOf(baseline), answerOf(candidate), candidate.failures].join("\n").toLowerCase();
  return entry.text;
}

function filter() {
  const tag = byId("tag").selectedIndex ? byId("tag").value : null;
  const phrase = byId("search").value.trim().toLowerCase();
  view.matches = cases.filter(
    (entry) =>
      (!view.status || entry.status === view.status) &&
      (tag === null || entry.tags.includes(tag)) &&
      (!phrase || searchable(entry).includes(phrase)),
  );
  for (const button of byId("statuses").children) button.ariaPressed = button.value === (view.status ?? "");
  byId("count").textContent = `${view.matches.length.toLocaleString("en")} of ${cases.length.toLocaleString("en")} cases`;
  list.replaceChildren();
  list.scrollTop = 0;
  select(0);
}

function buildFilters() {
  for (const [status, name] of [["", "All"], ...Object.entries(statuses)]) {
    const count = cases.filter((entry) => !status || entry.status === status).length;
    if (!count) continue;
    const button = element("button", "", `${name} `, element("b", status, count.toLocaleString("en")));
    button.value = status;
    button.onclick = () => ((view.status = status || null), filter());
    byId("statuses").append(button);
  }
  const tags = [...new Set(cases.flatMap((entry) => entry.tags))].sort();
  for (const tag of tags) byId("tag").add(new Option(tag, tag));
  byId("tag").disabled = !tags.length;
  byId("tag").onchange = byId("search").oninput = filter;
  for (const button of document.querySelectorAll("[data-tag]")) {
    button.onclick = () => {
      byId("tag").value = button.dataset.tag;
      filter();
      list.focus();
    };
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("tag")) return;
  const move = (step) => () => {
    select(view.selected + step);
    list.children[view.selected]?.scrollIntoView({ block: "nearest" });
  };
  const leave = () => list.focus();
  const arrows = { ArrowDown: move(1), ArrowUp: move(-1), PageDown: move(10), PageUp: move(-10), Home: move(-Infinity) };
  const letters = { j: move(1), k: move(-1), "/": () => byId("search").focus(), d: () => byId("differences").click() };
  const keys =
    event.target === byId("search")
      ? { Enter: leave, Escape: leave, ArrowDown: leave }
      : { ...letters, ...(event.target === list ? arrows : {}) };
  if (!keys[event.key]) return;
  event.preventDefault();
  keys[event.key]();
}

function toggleTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
}

const urgency = Object.keys(statuses);
cases.sort((one, other) => urgency.indexOf(one.status) - urgency.indexOf(other.status));
buildFilters();
filter();
list.onscroll = () => {
  if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) extendList(list.children.length + PAGE);
};
byId("differences").onchange = showCase;
byId("theme").onclick = toggleTheme;
document.onkeydown = onKey;
