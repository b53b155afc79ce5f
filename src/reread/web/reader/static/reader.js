// Answers without leaving the page, and times reading. Everything else works without it.
const settings = document.currentScript.dataset;
const headers = { "X-CSRF-Token": document.querySelector("meta[name=csrf]").content };

const IDLE_SECONDS = 90; // a screenful takes about this long to read
const LEAST_SECONDS = 3;
const REPORT_SECONDS = 240;
const spent = new Map();
let idle = 0;

function onScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return element.closest("details:not([open])") ? 0 : Math.min(bottom, innerHeight) - Math.max(top, 0);
}

function tick() {
  if (document.hidden || ++idle > IDLE_SECONDS) return;
  const texts = [...document.querySelectorAll("[data-section]")];
  const text = texts.sort((a, b) => onScreen(b) - onScreen(a))[0];
  if (!text || onScreen(text) < Math.min(text.offsetHeight * 0.6, innerHeight / 3)) return;
  const seconds = (spent.get(text.dataset.section) ?? 0) + 1;
  spent.set(text.dataset.section, seconds);
  if (seconds >= REPORT_SECONDS) report();
}

// A report is kept until the server has it. Its key lets the next page send it again safely.
const UNSENT = `readings-${headers["X-CSRF-Token"]}`;

function unsent(change = (reports) => reports) {
  try {
    const reports = change(JSON.parse(sessionStorage.getItem(UNSENT) ?? "[]"));
    sessionStorage.setItem(UNSENT, JSON.stringify(reports));
    return reports;
  } catch {
    return change([]); // a frame may be denied storage
  }
}

function report() {
  const due = [...spent].filter(([, seconds]) => seconds >= LEAST_SECONDS).map(([section, seconds]) => {
    spent.delete(section);
    return { section, seconds, key: crypto.getRandomValues(new Uint32Array(3)).join("-") };
  });
  return Promise.allSettled(unsent((earlier) => [...earlier, ...due]).map(async (reading) => {
    await fetch(settings.readings, { method: "POST", headers, body: new URLSearchParams(reading), keepalive: true });
    unsent((reports) => reports.filter(({ key }) => key !== reading.key));
  }));
}

async function load(address, options) {
  const html = await (await fetch(address, options)).text();
  return new DOMParser().parseFromString(html, "text/html");
}

// The contents are made before the page that is left has sent its last report.
async function refreshProgress() {
  await report();
  const tables = document.querySelectorAll("table.contents");
  const page = tables.length && await load(location.href).catch(() => null);
  if (!page) return;
  const cells = page.querySelectorAll("table.contents td");
  document.querySelectorAll("table.contents td").forEach((cell, n) => cells[n] && cell.replaceWith(cells[n]));
}

if (settings.readings) {
  setInterval(tick, 1000);
  for (const name of ["scroll", "pointermove", "pointerdown", "keydown", "focusin"]) {
    addEventListener(name, () => { idle = 0; }, { passive: true });
  }
  document.addEventListener("visibilitychange", () => (document.hidden ? report() : refreshProgress()));
  addEventListener("pagehide", report);
  addEventListener("pageshow", refreshProgress);
}

function complain(where, text) {
  where.querySelector(".problem")?.remove();
  where.append(Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: text }));
}

// The page's entry in the history lists the results that it shows, so that Back finds them again.
function rememberResult({ dataset }) {
  const others = (history.state?.results ?? []).filter(({ question }) => question !== dataset.question);
  history.replaceState({ results: dataset.result ? [...others, { ...dataset }] : others }, "");
}

function swap(question, page) {
  if (question.nextElementSibling?.matches(".follow-up")) question.nextElementSibling.remove();
  question.replaceWith(...page.querySelectorAll(".question, .follow-up"));
}

// A page that has moved on to other questions shows the last result at its top.
async function restoreResults() {
  const results = history.state?.results ?? [];
  const pages = await Promise.all(results.map(({ result }) => load(result).catch(() => null)));
  for (const page of pages) {
    const result = page?.querySelector(".question[data-result]");
    if (!result) continue;
    const asked = document.querySelector(`.question[data-question="${result.dataset.question}"]`);
    if (asked) swap(asked, page);
    else if (page === pages.at(-1)) {
      document.querySelector(".opening")?.remove(); // the result leads on to the quiz's next question
      document.querySelector("main h1").after(...page.querySelectorAll(".question, .follow-up"));
    }
    result.closest("details")?.setAttribute("open", "");
    result.scrollIntoView();
  }
}
restoreResults();

async function replace(question, address, options) {
  if (question.ariaBusy) return;
  question.ariaBusy = "true";
  try {
    await report(); // what was read before an answer is stored before it
    const page = await load(address, options);
    const fresh = page.querySelector(".question");
    if (!fresh) return complain(question, page.querySelector(".problem")?.textContent ?? settings.offline);
    swap(question, page);
    rememberResult(fresh);
    fresh.querySelector(".given, input:not([type=hidden]), select, textarea").focus();
  } catch {
    complain(question, settings.offline);
  } finally {
    question.ariaBusy = null;
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const question = form.closest(".question");
  if (!question && !form.matches(".helpful")) return;
  event.preventDefault();
  const options = { method: "POST", body: new URLSearchParams(new FormData(form, event.submitter)) };
  if (!form.matches(".helpful")) return replace(question, form.action, options);
  const sent = await fetch(form.action, { ...options, redirect: "manual" }).catch(() => null);
  if (sent?.type !== "opaqueredirect") return complain(form, settings.offline);
  for (const button of form.querySelectorAll("button")) button.ariaPressed = button === event.submitter;
});

document.addEventListener("click", (event) => {
  if (!event.target.matches(".again")) return;
  event.preventDefault();
  replace(event.target.closest(".question"), event.target.href);
});

// A keyboard must be able to reach a formula that is wider than the page.
function reachWideMaths() {
  for (const box of document.querySelectorAll("math, .text p, .stem p")) {
    if (box.clientWidth && box.scrollWidth > box.clientWidth + 1) box.tabIndex = 0;
  }
}
new ResizeObserver(reachWideMaths).observe(document.body);
