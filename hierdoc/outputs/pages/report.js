"use strict";
// The document's text reaches the page through textContent only, never as markup.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const styles = new Map(data.classes.map((style) => [style.name, style]));
const flagged = new Map(data.findings.map((finding) => [finding.id, finding]));
const CARDS_AT_ONCE = 200;
const hidden = new Set();
const corrections = new Map(storage((store) => JSON.parse(store.getItem(`hierdoc-${data.key}`))) || []);
let shown = [];
let current = null;
let limit = CARDS_AT_ONCE;

// Some browsers deny storage to local files; corrections then last until the page is closed.
function storage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function tint(element, label) {
  element.style.setProperty("--colour", styles.get(label)?.colour ?? "#e4e7ec");
  return element;
}

function toggle(text, pressed, onclick) {
  const button = make("button", { onclick }, text);
  button.setAttribute("aria-pressed", pressed);
  return button;
}

function say(message) {
  $("status").textContent = message;
  setTimeout(() => ($("status").textContent = ""), 2000);
}

const textOf = (finding) => $(`s${finding.id}`).textContent;

function pageOf(finding) {
  const printed = finding.printed && finding.printed !== String(finding.page) ? ` (printed ${finding.printed})` : "";
  return finding.page ? `p. ${finding.page}${printed}` : "";
}

// A search looks at every sentence, flagged or not.
function candidates() {
  const query = $("search").value.trim().toLowerCase();
  if (!query) return data.findings.filter((finding) => $("all").checked || finding.rank !== null);
  return [...$("text").querySelectorAll("span[id]")]
    .filter((span) => span.textContent.toLowerCase().includes(query))
    .map((span) => ({ id: Number(span.id.slice(1)), page: Number(span.dataset.page), label: null, p: 1, rank: null }))
    .map((plain) => flagged.get(plain.id) ?? plain);
}

function quote(finding) {
  const element = make("p", { className: "quote" });
  const letters = [...textOf(finding)];
  const strongest = Math.max(0, ...(finding.words ?? []).map((word) => word[2]));
  let done = 0;
  for (const [start, end, weight] of finding.words ?? []) {
    if (weight <= 0.25 * strongest) continue;
    const className = weight > 0.6 * strongest ? "driver strong" : "driver";
    const title = `${data.exact ? "Exact" : "Estimated"} weight +${weight}`;
    element.append(letters.slice(done, start).join(""), make("span", { className, title }, letters.slice(start, end).join("")));
    done = end;
  }
  element.append(letters.slice(done).join(""));
  return element;
}

function card(finding) {
  const style = styles.get(finding.label);
  const correction = corrections.get(finding.id);
  const choice = make("select", { ariaLabel: "Relabel", onchange: () => correct(finding, "relabel", choice.value) });
  choice.append(new Option("Relabel…", ""), ...data.classes.map(({ name, title }) => new Option(title, name)));
  choice.value = correction?.action === "relabel" ? correction.label : "";
  const actions = make(
    "div",
    { className: "actions", onclick: (event) => event.target !== actions && event.stopPropagation() },
    style && toggle("✓ Accept", correction?.action === "accept", () => correct(finding, "accept", finding.label)),
    style && data.neutral && toggle("✕ Reject", correction?.action === "reject", () => correct(finding, "reject", data.neutral)),
    choice,
    make("button", { onclick: () => copy(finding) }, "Copy quote"),
  );
  const facts = [pageOf(finding), finding.section, finding.similar && `${finding.similar} more like it`];
  const badge = style && make("span", { className: "badge" }, `${style.sign} ${style.title} ${Math.round(100 * finding.p)}%`);
  const element = make(
    "div",
    { id: `f${finding.id}`, className: "card", tabIndex: -1, onclick: () => getSelection().isCollapsed && show(finding) },
    make("p", { className: "where" }, badge, ` ${facts.filter(Boolean).join(" · ")}`),
    finding.leadIn && make("p", { className: "lead" }, finding.leadIn),
    quote(finding),
    actions,
  );
  element.classList.toggle("rejected", correction?.action === "reject");
  element.classList.toggle("current", finding.id === current?.id);
  return tint(element, finding.label);
}

function lane(style, findings) {
  const ticks = findings.map((finding) => {
    const title = `${style.title} ${pageOf(finding)}`;
    const tick = make("i", { id: `t${finding.id}`, title, onclick: () => show(finding) });
    tick.style.left = `calc((100% - 5px) * ${finding.id / Math.max(data.sentences - 1, 1)})`;
    return tick;
  });
  return tint(make("div", { className: "lane", title: style.title }, make("b", {}, style.sign), ...ticks), style.name);
}

function draw() {
  const threshold = $("threshold").value / 100;
  const passing = candidates().filter((finding) => finding.p >= threshold);
  passing.sort((a, b) => (a.rank ?? 1e9) - (b.rank ?? 1e9) || b.p - a.p);
  const groups = [...data.classes, { name: null, title: "other sentences", sign: "·" }]
    .map((style) => [style, passing.filter((finding) => finding.label === style.name)])
    .filter(([, own]) => own.length);
  const visible = groups.filter(([style]) => !hidden.has(style.name));
  shown = visible.flatMap(([, own]) => own);

  $("threshold-value").textContent = `${$("threshold").value}%`;
  $("filters").replaceChildren(
    ...groups.map(([style, own]) => {
      const flip = () => {
        hidden.delete(style.name) || hidden.add(style.name);
        draw();
        $(button.id)?.focus();
      };
      const button = toggle(`${style.sign} ${style.title} ${own.length}`, !hidden.has(style.name), flip);
      button.id = `filter${data.classes.indexOf(style)}`;
      return tint(button, style.name);
    }),
  );
  $("strip").replaceChildren(...visible.map(([style, own]) => lane(style, own)));
  $("findings").replaceChildren(
    ...visible.flatMap(([style, own]) => [
      make("h2", {}, `${style.title} `, make("small", {}, `${own.length}`)),
      ...own.slice(0, limit).map(card),
      ...(own.length > limit ? [make("button", { className: "more", onclick: showMore }, `Show more of ${own.length}`)] : []),
    ]),
  );
  if (!shown.length) $("findings").append(make("p", {}, "Nothing to show."));
  for (const span of $("text").querySelectorAll(".marked")) span.classList.remove("marked");
  for (const finding of shown) {
    const span = tint($(`s${finding.id}`), finding.label);
    span.classList.add("marked");
    span.dataset.sign = styles.get(finding.label)?.sign ?? "";
    span.title = styles.get(finding.label)?.title ?? "";
  }
}

function showMore() {
  limit += CARDS_AT_ONCE;
  draw();
}

function reveal(span) {
  // Parts have estimated heights until they are laid out, so lay this one and its neighbours out first.
  const part = span.closest(".part");
  for (const near of [part.previousElementSibling, part, part.nextElementSibling]) near?.style.setProperty("content-visibility", "visible");
  span.scrollIntoView({ block: "center" });
}

function show(finding, inText = true) {
  current = finding;
  while (shown.some((own) => own.id === finding.id) && !$(`f${finding.id}`)) showMore();
  for (const element of document.querySelectorAll(".current")) element.classList.remove("current");
  for (const prefix of "fst") $(prefix + finding.id)?.classList.add("current");
  $(`f${finding.id}`)?.focus({ preventScroll: true });
  $(`f${finding.id}`)?.scrollIntoView({ block: "nearest" });
  if (inText) reveal($(`s${finding.id}`));
  $("back").hidden = !inText;
}

function correct(finding, action, label) {
  const undo = !label || (action !== "relabel" && corrections.get(finding.id)?.action === action);
  undo ? corrections.delete(finding.id) : corrections.set(finding.id, { action, label });
  storage((store) => store.setItem(`hierdoc-${data.key}`, JSON.stringify([...corrections])));
  $(`f${finding.id}`)?.replaceWith(card(finding));
  $(`f${finding.id}`)?.focus({ preventScroll: true });
  countCorrections();
}

function countCorrections() {
  $("download").disabled = !corrections.size;
  $("download").textContent = `Download corrections${corrections.size ? ` (${corrections.size})` : ""}`;
}

function download() {
  const lines = [...corrections].map(([id, { action, label }]) => {
    const page = Number($(`s${id}`).dataset.page) || null;
    const row = { text: textOf({ id }), label, action, predicted: flagged.get(id)?.label ?? null, file: data.file, page };
    return `${JSON.stringify(row)}\n`;
  });
  const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
  make("a", { href, download: "corrections.jsonl" }).click();
}

async function copy(finding) {
  const words = [finding.leadIn, textOf(finding)].filter(Boolean).join(" ");
  const quotation = `“${words}” (${[data.file, pageOf(finding) || finding.section].filter(Boolean).join(", ")})`;
  try {
    await navigator.clipboard.writeText(quotation);
    say("Copied, with its reference");
  } catch {
    prompt("Copy this:", quotation);
  }
}

function step(direction) {
  const place = shown.findIndex((finding) => finding.id === current?.id);
  const next = shown[place < 0 ? 0 : place + direction];
  if (next) show(next, innerWidth > 800);
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  "/": () => $("search").focus(),
  a: () => current?.label && correct(current, "accept", current.label),
  r: () => current?.label && data.neutral && correct(current, "reject", data.neutral),
  c: () => current && copy(current),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input[type=search], select");
  if (typing && ["Enter", "Escape"].includes(event.key) && event.target.id === "search") return step(1);
  const arrow = event.target.matches(".card, body") && { ArrowDown: "j", ArrowUp: "k" }[event.key];
  const action = KEYS[arrow || event.key];
  if (typing || !action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
for (const id of ["all", "threshold", "search"]) $(id).addEventListener("input", draw);
$("text").onclick = (event) => {
  const finding = shown.find((own) => `s${own.id}` === event.target.id);
  if (finding && getSelection().isCollapsed) show(finding, false);
};
$("sections").onclick = (event) => {
  if (!event.target.hash) return;
  event.preventDefault();
  reveal($(event.target.hash.slice(1)));
};
$("back").onclick = () => show(current, false);
$("download").onclick = download;
$("print").onclick = () => print();
const drivers = data.exact ? "exact scores of the words" : "an estimate, made by leaving each word out in turn";
const legend = data.findings.some((finding) => finding.words.length) ? `Underlined words drove the score: ${drivers}. ` : "";
$("help").textContent = `${legend}Keys: j and k step, a accepts, r rejects, c copies, / searches.`;
$("findings").before($("help"));
draw();
countCorrections();
