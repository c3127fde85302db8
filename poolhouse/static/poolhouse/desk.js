// The desk. The server sends a batch of rendered pairs ahead of time. A key press shows the next
// pair at once, and puts an action in the outbox that names the pair it was pressed on.
import { Outbox } from "./desk-outbox.js";

const MINUTE = 60_000;
const DOUBLE_CLICK = 500;
const SYNC_ERRORS = { 401: "signed-out", 403: "signed-out", 404: "no-access", 429: "busy", 500: "failed", 507: "full" };
const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];
const words = (text) => text.split(" ").filter(Boolean);
const isLoaded = (token) => one(`.pair[data-pair="${token}"]`);
const desk = one("#desk");
const form = one("#judgment");
const outbox = new Outbox(`${desk.dataset.campaign}:${desk.dataset.assessor}`);
const { edition } = one("#progress").dataset;

let batch = words(one("#progress").dataset.batch);
let history = [];
let shown = one(".pair");
let topic = shown?.dataset.topic;
let [shownAt, activeAt, activeTime, ignoreInputUntil] = [0, Date.now(), 0, 0];
let [sending, syncError, failures, syncedAt, timer] = [false, "", 0, Date.now(), null];

function apply(action) {
  if (action.do === "notes") {
    const fields = one(`.topic-notes[data-pair="${action.pair}"]:not(:focus-within)`)?.elements;
    if (fields) [fields.terms.value, fields.notes.value] = [action.terms, action.notes];
    return;
  }
  batch = batch.filter((token) => token !== action.pair);
  if (action.do === "undo") batch.unshift(action.pair);
}

function showOnly(selector, chosen, kept) {
  for (const each of all(selector)) {
    if (kept.includes(each)) each.hidden = each !== chosen;
    else each.remove();
  }
}

function show({ inBackground = false } = {}) {
  const pairs = new Map(all(".pair").map((pair) => [pair.dataset.pair, pair]));
  const next = pairs.get(batch[0]) ?? null;
  const pairChanged = next?.dataset.pair !== shown?.dataset.pair;
  // A key pressed now was meant for the pair that has just been replaced.
  if (pairChanged && inBackground && shown) ignoreInputUntil = Date.now() + 700;
  const typing = document.activeElement.matches(".topic-notes *");
  const wasFocused = document.activeElement === shown;
  showOnly(".pair", next, [...batch, ...history.slice(-30)].map((token) => pairs.get(token)));
  shown = next;

  const waiting = outbox.actions.length;
  const idle = !batch.length && !waiting && Boolean(one("#idle h1"));
  const newTopic = shown && shown.dataset.topic !== topic;
  topic = idle ? undefined : (shown?.dataset.topic ?? topic);
  const panels = new Map(all(".panel").map((panel) => [panel.dataset.topic, panel]));
  const needed = [topic, ...all(".pair").map((pair) => pair.dataset.topic)];
  showOnly(".panel", panels.get(topic), needed.map((each) => panels.get(each)));
  one("#idle").hidden = !idle;
  one("#waiting").hidden = Boolean(shown) || idle;
  one("#undo").disabled = !history.length;
  one("#unsaved").textContent = waiting ? `${waiting} not yet saved` : "All saved";
  one("#unsaved").className = waiting && syncError ? "bad" : "";
  for (const group of all("#judgment fieldset")) group.disabled = !shown;
  for (const notice of all("[data-sync-error]")) notice.hidden = notice.dataset.syncError !== syncError;

  if (pairChanged) {
    one(":popover-open")?.hidePopover();
    [form.note.value, form.reason.value] = [shown?.dataset.note ?? "", ""];
    [shownAt, activeTime] = [Date.now(), 0];
    activeAt = shownAt;
    desk.classList.toggle("topic-changed", Boolean(newTopic));
    if (newTopic) one(".sidebar").scrollTop = 0;
    // On a phone the topic is above the document, and is scrolled past once it has been read.
    const skipTopic = !newTopic && matchMedia("(max-width: 52rem)").matches;
    scrollTo(0, skipTopic ? scrollY + one(".reader").getBoundingClientRect().top : 0);
  }
  // If the focus stayed on a grade's button, Space would make a judgment.
  if ((pairChanged && !typing) || wasFocused) shown?.focus({ preventScroll: true });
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
    // New terms change the highlights in every pair.
    pairs: actions.some((action) => action.newTerms) ? "" : batch.filter(isLoaded).join(" "),
    panels: all(".panel").map((panel) => panel.dataset.version).join(" "),
    history: wantsHistory ? "1" : "",
  });
  let outcome = "unreachable";
  const inspect = (event) => {
    const { status } = event.detail.xhr;
    if (event.detail.xhr.getResponseHeader("Desk-Received") === String(actions.length)) outcome = "";
    else event.preventDefault();
    outcome = SYNC_ERRORS[status] ?? outcome;
  };
  const source = one("#loaded");
  source.addEventListener("htmx:beforeOnLoad", inspect);
  await htmx.ajax("POST", desk.dataset.url, { source, target: source, swap: "beforeend", values }).catch(() => {});
  source.removeEventListener("htmx:beforeOnLoad", inspect);
  [sending, syncError, failures] = [false, outcome, outcome ? failures + 1 : 0];
  if (ignoreInputUntil === Infinity) ignoreInputUntil = 0;
  if (!syncError) {
    syncedAt = Date.now();
    outbox.forget(actions);
    batch = words(one("#progress").dataset.batch);
    if (wantsHistory && !history.length && !outbox.actions.length) {
      history = words(one("#progress").dataset.history).reverse();
    }
    outbox.actions.forEach(apply);
  }
  show({ inBackground: true });
  if (isOutOfDate()) return reload();
  if (syncError) timer = setTimeout(sync, Math.min(250 * 2 ** failures, 4000));
  else if (outbox.actions.length || !batch.every(isLoaded)) sync();
  else if (!batch.length && !document.hidden) timer = setTimeout(sync, 3000);
}

// Reloading can wait for unsaved work: each action names the scale and text that this page showed.
function isOutOfDate() {
  const unfinished = outbox.actions.length || unsavedNotes || form.note.value || form.reason.value;
  return one("#progress").dataset.edition !== edition && !unfinished;
}

function reload() {
  ignoreInputUntil = Infinity;
  window.history.replaceState({ outOfDate: true }, "");
  location.reload();
}

function perform(fields) {
  apply(outbox.add(fields));
  show();
  sync();
}

function recordActivity() {
  const now = Date.now();
  activeTime += Math.min(now - activeAt, MINUTE);
  activeAt = now;
  if (syncError || now - syncedAt < 5 * MINUTE) return;
  // After a long break colleagues may have been given this batch, so sync before accepting a key.
  if (now - syncedAt > 20 * MINUTE) ignoreInputUntil = Infinity;
  sync();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  recordActivity();
  const { submitter } = event;
  if (Date.now() < ignoreInputUntil) return;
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
  // A click triggered by a key has no detail.
  if (!button || !event.detail) return;
  if (button === lastClicked && Date.now() - shownAt < DOUBLE_CLICK) event.preventDefault();
  lastClicked = button;
});
form.addEventListener("mousedown", (event) => event.target.closest("button") && event.preventDefault());

let unsavedNotes = null;
function saveNotes() {
  if (!unsavedNotes) return;
  const { pair, notes, terms } = unsavedNotes.fields;
  const newTerms = terms.value !== terms.defaultValue;
  terms.defaultValue = terms.value;
  clearTimeout(unsavedNotes.timer);
  unsavedNotes = null;
  perform({ pair: pair.value, do: "notes", notes: notes.value, terms: terms.value, newTerms });
}
one("#panels").addEventListener("input", ({ target }) => {
  clearTimeout(unsavedNotes?.timer);
  unsavedNotes = { fields: target.form, timer: setTimeout(saveNotes, 700) };
});
one("#panels").addEventListener("change", saveNotes);

addEventListener("storage", ({ key, newValue }) => {
  if (!key?.startsWith(outbox.prefix)) return;
  history = [];
  if (newValue) apply(JSON.parse(newValue));
  show({ inBackground: true });
  if (!newValue && !document.hidden) sync();
});
addEventListener("pagehide", () => {
  saveNotes();
  const fields = { actions: JSON.stringify(outbox.actions.slice(0, 50)), leaving: one("#progress").dataset.seen };
  navigator.sendBeacon(desk.dataset.url, new URLSearchParams(request(fields)));
});
addEventListener("beforeunload", (event) => outbox.unstored.size && event.preventDefault());
for (const name of ["online", "focus"]) addEventListener(name, sync);
document.addEventListener("visibilitychange", () => document.hidden || sync());
for (const name of ["keydown", "pointermove", "pointerdown", "wheel"]) {
  addEventListener(name, recordActivity, { capture: true, passive: true });
}

if (window.history.state?.outOfDate) {
  window.history.replaceState(null, "");
  one("#reloaded").hidden = false;
  ignoreInputUntil = Date.now() + 1500;
}
htmx.config.timeout = 20_000;
outbox.actions.forEach(apply);
show();
shown?.focus({ preventScroll: true });
sync();
