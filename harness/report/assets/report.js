// The list of cases, its filters, and the grid as a way into it. Text only ever becomes a text node.

const PAGE_SIZE = 50;

// The numbers on a line of #case-rows, as html_cases.c writes them. Findings follow in fives.
const NUMBER_FIELDS = [
  "row", "column", "status", "outcome", "proof", "expect", "line", "isSelfReported", "startsWithRow",
];
const TEXT_FIELDS = ["id", "request", "reply", "reason"];
const FINDING_SIZE = 5;

const byId = (id) => document.getElementById(id);
const textsOf = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent);

const form = byId("filters");
const filters = form.elements;
const grid = byId("grid");
const texts = byId("case-texts").textContent.split("\t");
const rows = textsOf("#grid tbody th");
const columns = textsOf("#grid thead th").slice(1);
const outcomes = textsOf("#outcomes li");
const expectations = textsOf("#expectations li");
const waiverReasons = textsOf("#waiver-reasons li");

function namesIn(select) {
  return Object.fromEntries([...select.options].map((option) => [option.value, option.text]));
}

const statuses = namesIn(filters.status);
const proofs = namesIn(filters.proof);
const kinds = namesIn(filters.kind);

function parseCase(line) {
  const numbers = line.split(" ").map(Number);
  const record = { findings: [] };
  let at = 0;
  for (const field of NUMBER_FIELDS) record[field] = numbers[at++];
  for (const field of TEXT_FIELDS) record[field] = texts[numbers[at++]];
  if (record.startsWithRow) record.id = rows[record.row] + record.id;
  for (; at < numbers.length; at += FINDING_SIZE) {
    const [kind, message, waiver, mistake, fix] = numbers.slice(at, at + FINDING_SIZE);
    record.findings.push({
      kind, waiver, message: texts[message], mistake: texts[mistake], fix: texts[fix],
    });
  }
  return record;
}

// Statuses are numbered from best to worst, and the worst come first.
const cases = byId("case-rows").textContent.trimEnd().split("\n").map(parseCase)
  .sort((a, b) => b.status - a.status);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function factsOf(record) {
  const code = (text) => text && element("code", "", text);
  const advice = record.findings.find((finding) => finding.mistake) ??
    record.findings.find((finding) => finding.fix);
  const effects = record.findings.map(({ kind, message, waiver }) => [
    waiver ? "waived" : "happened",
    `${kinds[kind]}: ${message}` + (waiver ? ` (${waiverReasons[waiver - 1]})` : ""),
  ]);
  return [
    ["tool", rows[record.row]],
    ["sent", code(record.request)],
    ["expected", expectations[record.expect]],
    ["outcome", record.outcome && outcomes[record.outcome]],
    ["proof", proofs[record.proof]],
    ["caveat", record.isSelfReported && "This rests on the server's own word."],
    ["reason", record.reason],
    ...effects,
    ["reply", code(record.reply)],
    ["mistake", advice?.mistake],
    ["fix", advice?.fix],
    ["matrix", record.line && `line ${record.line}`],
  ].filter(([, value]) => value);
}

function renderCase(record) {
  const status = statuses[record.status];
  const summary = element("summary", "",
    element("b", status, status),
    element("code", "", record.id),
    element("code", "quiet", record.request),
    element("span", "quiet", proofs[record.proof] ?? ""));
  const facts = factsOf(record)
    .flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
  return element("details", "", summary, element("dl", "example", ...facts));
}

function searchText(record) {
  record.searchText ??= [
    record.id, record.request, record.reply, record.reason,
    ...record.findings.map((finding) => finding.message),
  ].join("\n").toLowerCase();
  return record.searchText;
}

function matchingCases() {
  const wanted = ["status", "row", "column", "proof"]
    .filter((field) => filters[field].value)
    .map((field) => [field, Number(filters[field].value)]);
  const kind = filters.kind.value;
  const search = filters.search.value.trim().toLowerCase();
  return cases.filter((record) =>
    wanted.every(([field, value]) => record[field] === value) &&
    (!kind || record.findings.some((finding) => finding.kind === Number(kind))) &&
    (!search || searchText(record).includes(search)));
}

let matches = [];

function showMore() {
  const list = byId("case-list");
  const from = list.childElementCount;
  list.append(...matches.slice(from, from + Math.max(PAGE_SIZE, Math.min(from, 1000))).map(renderCase));
  byId("more").hidden = list.childElementCount === matches.length;
  byId("case-count").textContent =
    `${matches.length} of ${cases.length} cases match; ${list.childElementCount} shown, worst first.`;
}

function applyFilters() {
  matches = matchingCases();
  byId("case-list").replaceChildren();
  showMore();
}

function showCell(cell) {
  for (const filter of form.querySelectorAll("input, select")) filter.value = "";
  filters.row.value = cell.parentElement.sectionRowIndex;
  filters.column.value = cell.cellIndex - 1;
  applyFilters();
  byId("cases").scrollIntoView();
  byId("case-list").querySelector("summary").focus({ preventScroll: true });
}

// The grid is one stop for Tab; the arrow keys move between its cells that have cases.
function moveInGrid(cell, [down, right]) {
  let row = cell.parentElement.sectionRowIndex;
  let column = cell.cellIndex;
  let next;
  do {
    row += down;
    column += right;
    next = grid.tBodies[0].rows[row]?.cells[column];
  } while (next && !next.title);
  if (!next) return;
  cell.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}

function connectGrid() {
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  grid.querySelectorAll("td[title]").forEach((cell, index) => {
    cell.tabIndex = index ? -1 : 0;
  });
  grid.addEventListener("click", (event) => {
    const cell = event.target.closest("td[title]");
    if (cell) showCell(cell);
  });
  grid.addEventListener("keydown", (event) => {
    if (steps[event.key]) moveInGrid(event.target, steps[event.key]);
    else if (event.key === "Enter" || event.key === " ") showCell(event.target);
    else return;
    event.preventDefault();
  });
  document.querySelector(".legend").append(element("li", "", "Choose a cell to list its cases."));
}

function connectFilters() {
  rows.forEach((name, index) => filters.row.add(new Option(name, index)));
  columns.forEach((name, index) => filters.column.add(new Option(name, index)));
  form.addEventListener("input", applyFilters);
  form.addEventListener("submit", (event) => event.preventDefault());
  // The fields are cleared only after the event.
  form.addEventListener("reset", () => setTimeout(applyFilters));
  byId("more").addEventListener("click", showMore);
  form.hidden = false;
}

connectGrid();
connectFilters();
applyFilters();
