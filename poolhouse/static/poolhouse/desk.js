// The desk. The server sends a batch of rendered pairs ahead of time. A key moves to the next at
// once, and leaves in the outbox an action that names the pair it was pressed on.
import { Outbox } from "./desk-outbox.js";

const MINUTE = 60_000;
const DOUBLE_CLICK = 500;
const TROUBLES = { 401: "signed-out", 403: "signed-out", 404: "shut-out", 429: "busy", 500: "failed", 507: "full" };
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const words = (text) => text.split(" ").filter(Boolean);
const isLoaded = (token) => one(`.pair[data-pair="${token}"]`);
const desk = one("#desk");
const form = one("#verdict");
const outbox = new Outbox(`${desk.dataset.campaign}:${desk.dataset.assessor}`);
const { edition } = one("#progress").dataset;

let batch = words(one("#progress").dataset.batch);
let history = [];
let shown = one(".pair");
let topic = shown?.dataset.topic;
let [shownAt, activeAt, activeTime, deafUntil] = [0, Date.now(), 0, 0];
let [sending, trouble, failures, syncedAt, timer] = [false, "", 0, Date.now(), null];

function apply(action) {
  if (action.do === "notes") {
    const fields = one(`.mine[data-pair="${action.pair}"]:not(:focus-within)`)?.elements;
    if (fields) [fields.terms.value, fields.notes.value] = [action.terms, action.notes];
    return;
  }
  batch = batch.filter((token) => token !== action.pair);
  if (action.do === "undo") batch.unshift(action.pair);
}

function reveal(selector, chosen, kept) {
  for (const each of all(selector)) {
    if (kept.includes(each)) each.hidden = each !== chosen;
    else each.remove();
  }
}

function show({ unasked = false } = {}) {
  const pairs = new Map(all(".pair").map((pair) => [pair.dataset.pair, pair]));
  const next = pairs.get(batch[0]) ?? null;
  const turned = next?.dataset.pair !== shown?.dataset.pair;
  // A key already on its way was meant for the pair that has just been taken away.
  if (turned && unasked && shown) deafUntil = Date.now() + 700;
  const typing = document.activeElement.matches(".mine *");
  const wasFocused = document.activeElement === shown;
  reveal(".pair", next, [...batch, ...history.slice(-30)].map((token) => pairs.get(token)));
  shown = next;

  const waiting = outbox.actions.length;
  const idle = !batch.length && !waiting && Boolean(one("#idle h1"));
  const newTopic = shown && shown.dataset.topic !== topic;
  topic = idle ? undefined : (shown?.dataset.topic ?? topic);
  const panels = new Map(all(".panel").map((panel) => [panel.dataset.topic, panel]));
  const needed = [topic, ...all(".pair").map((pair) => pair.dataset.topic)];
  reveal(".panel", panels.get(topic), needed.map((each) => panels.get(each)));
  one("#idle").hidden = !idle;
  one("#waiting").hidden = Boolean(shown) || idle;
  one("#undo").disabled = !history.length;
  one("#unsaved").textContent = waiting ? `${waiting} not yet saved` : "All saved";
  one("#unsaved").className = waiting && trouble ? "bad" : "";
  for (const group of all("#verdict fieldset")) group.disabled = !shown;
  for (const notice of all("[data-trouble]")) notice.hidden = notice.dataset.trouble !== trouble;

  if (turned) {
    one(":popover-open")?.hidePopover();
    [form.note.value, form.reason.value] = [shown?.dataset.note ?? "", ""];
    [shownAt, activeTime] = [Date.now(), 0];
    activeAt = shownAt;
    desk.classList.toggle("fresh", Boolean(newTopic));
    if (newTopic) one(".beside").scrollTop = 0;
    // On a phone the topic is above the document, and is passed over once it has been read.
    const passOver = !newTopic && matchMedia("(max-width: 52rem)").matches;
    scrollTo(0, passOver ? scrollY + one(".reader").getBoundingClientRect().top : 0);
  }
  // Left on a grade's button, the focus would turn Space into a judgment.
  if ((turned && !typing) || wasFocused) shown?.focus({ preventScroll: true });
}

function request(fields) {
  const token = document.cookie.match(`(?:^|; )${desk.dataset.csrfCookie}=([^;]*)`)?.[1] ?? "";
  return { csrfmiddlewaretoken: token, assessor: desk.dataset.assessor, ...fields };
}

async function sync() {
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  const actions = outbox.actions.slice(0, 50);
  const wantsHistory = !history.length;
  const values = request({
    actions: JSON.stringify(actions),
    // New terms change the marks in every pair.
    pairs: actions.some((action) => action.newTerms) ? "" : batch.filter(isLoaded).join(" "),
    panels: all(".panel").map((panel) => panel.dataset.version).join(" "),
    history: wantsHistory ? "1" : "",
  });
  let outcome = "unreachable";
  const inspect = (event) => {
    const { status } = event.detail.xhr;
    if (event.detail.xhr.getResponseHeader("Desk-Received") === String(actions.length)) outcome = "";
    else event.preventDefault();
    outcome = TROUBLES[status] ?? outcome;
  };
  const source = one("#loaded");
  source.addEventListener("htmx:beforeOnLoad", inspect);
  await htmx.ajax("POST", desk.dataset.url, { source, target: source, swap: "beforeend", values }).catch(() => {});
  source.removeEventListener("htmx:beforeOnLoad", inspect);
  [sending, trouble, failures] = [false, outcome, outcome ? failures + 1 : 0];
  if (deafUntil === Infinity) deafUntil = 0;
  if (!trouble) {
    syncedAt = Date.now();
    outbox.forget(actions);
    batch = words(one("#progress").dataset.batch);
    if (wantsHistory && !history.length && !outbox.actions.length) {
      history = words(one("#progress").dataset.history).reverse();
    }
    outbox.actions.forEach(apply);
  }
  show({ unasked: true });
  if (isOutOfDate()) return reload();
  if (trouble) timer = setTimeout(sync, Math.min(250 * 2 ** failures, 4000));
  else if (outbox.actions.length || !batch.every(isLoaded)) sync();
  else if (!batch.length && !document.hidden) timer = setTimeout(sync, 3000);
}

// Meanwhile the server reads each action by the buttons and the text that this page showed.
function isOutOfDate() {
  const unfinished = outbox.actions.length || unkept || form.note.value || form.reason.value;
  return one("#progress").dataset.edition !== edition && !unfinished;
}

function reload() {
  deafUntil = Infinity;
  window.history.replaceState({ outOfDate: true }, "");
  location.reload();
}

function perform(fields) {
  apply(outbox.add(fields));
  show();
  sync();
}

function noticeActivity() {
  const now = Date.now();
  activeTime += Math.min(now - activeAt, MINUTE);
  activeAt = now;
  if (trouble || now - syncedAt < 5 * MINUTE) return;
  // After a long break colleagues may have been given this batch, so ask before taking a key.
  if (now - syncedAt > 20 * MINUTE) deafUntil = Infinity;
  sync();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  noticeActivity();
  const { submitter } = event;
  if (Date.now() < deafUntil) return;
  if (submitter.id === "undo") return history.length && perform({ pair: history.pop(), do: "undo" });
  const [note, reason] = [form.note.value, form.reason.value];
  if (submitter.value === "cannot" && !(reason + note).trim()) return form.reason.focus();
  if (!shown) return;
  submitter.animate({ boxShadow: ["0 0 0 4px var(--accent)", "0 0 0 0 transparent"] }, 400);
  shown.dataset.note = note;
  history.push(shown.dataset.pair);
  const { pair, text } = shown.dataset;
  const revision = form.revision.value;
  perform({ pair, text, revision, do: submitter.value, note, reason, seconds: activeTime / 1000 });
});

// The second half of a double click would judge a document that nobody has seen.
let lastClicked = null;
form.addEventListener("click", (event) => {
  const button = event.target.closest("button[name=do]:not(#undo)");
  // A click that a key made has no detail.
  if (!button || !event.detail) return;
  if (button === lastClicked && Date.now() - shownAt < DOUBLE_CLICK) event.preventDefault();
  lastClicked = button;
});
form.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

let unkept = null;
function keepNotes() {
  if (!unkept) return;
  const { pair, notes, terms } = unkept.fields;
  const newTerms = terms.value !== terms.defaultValue;
  terms.defaultValue = terms.value;
  clearTimeout(unkept.timer);
  unkept = null;
  perform({ pair: pair.value, do: "notes", notes: notes.value, terms: terms.value, newTerms });
}
one("#panels").addEventListener("input", ({ target }) => {
  clearTimeout(unkept?.timer);
  unkept = { fields: target.form, timer: setTimeout(keepNotes, 700) };
});
one("#panels").addEventListener("change", keepNotes);

addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(outbox.prefix)) return;
  history = [];
  if (newValue) apply(JSON.parse(newValue));
  show({ unasked: true });
  if (!newValue && !document.hidden) sync();
});
addEventListener("pagehide", () => {
  keepNotes();
  const fields = { actions: JSON.stringify(outbox.actions.slice(0, 50)), leaving: one("#progress").dataset.seen };
  navigator.sendBeacon(desk.dataset.url, new URLSearchParams(request(fields)));
});
addEventListener("beforeunload", (event) => outbox.unstored.size && event.preventDefault());
for (const name of ["online", "focus"]) addEventListener(name, sync);
document.addEventListener("visibilitychange", () => document.hidden || sync());
for (const name of ["keydown", "pointermove", "pointerdown", "wheel"]) {
  addEventListener(name, noticeActivity, { capture: true, passive: true });
}

if (window.history.state?.outOfDate) {
  window.history.replaceState(null, "");
  one("#reloaded").hidden = false;
  deafUntil = Date.now() + 1500;
}
htmx.config.timeout = 20_000;
outbox.actions.forEach(apply);
show();
shown?.focus({ preventScroll: true });
sync();
