// Small conveniences. Every page works without them.
document.addEventListener("submit", (event) => {
  const { confirm: question, busy } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  else if (busy) document.getElementById(busy).hidden = false;
});

document.addEventListener("click", async ({ target }) => {
  if (!target.dataset?.copy) return;
  const field = document.getElementById(target.dataset.copy);
  field.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  target.textContent = "Copied";
});

// The next part of a very long document takes the place of its link.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-next-part]");
  if (!link) return;
  event.preventDefault();
  const reply = await fetch(link.href).then((answer) => answer.text()).catch(() => "");
  const part = new DOMParser().parseFromString(reply, "text/html").getElementById("part");
  if (part) link.parentElement.replaceWith(...part.children);
  else link.textContent = "The next part did not load. Try again";
});

document.addEventListener("change", ({ target }) => {
  if (target.files) {
    // The server would cut the connection, which a browser reports as a network fault.
    const limit = Number(document.body.dataset.maxUpload);
    const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
    const advice = "Compress the files, send fewer at once, or use the command line.";
    const problem = `An upload can be at most ${Math.floor(limit / 2 ** 20)} MB. ${advice}`;
    target.setCustomValidity(size > limit ? problem : "");
  }
  if (target.form && "submitOnChange" in target.form.dataset) target.form.requestSubmit();
});

// The browser asks before leaving a form that has data-unsaved, once something is typed in it.
{
  const mark = (form, unsaved) => {
    if (form?.dataset.unsaved) form.dataset.unsaved = unsaved;
  };
  document.addEventListener("input", ({ target }) => mark(target.form, true));
  document.addEventListener("submit", ({ target }) => mark(target, false));
  addEventListener("beforeunload", (event) => {
    if (document.querySelector('[data-unsaved="true"]')) event.preventDefault();
  });
}

// A chart, or a part of the page that htmx fetches, says why it did not load.
{
  const notices = new WeakMap();
  const clear = (part) => {
    notices.get(part)?.remove();
    notices.delete(part);
  };

  const causeOf = (status, body) => {
    if (status < 400) return "The server did not answer. Check your connection.";
    // Poolhouse's error pages give the cause under their heading. A proxy's do not.
    const page = new DOMParser().parseFromString(body, "text/html");
    const cause = page.querySelector("#main > h1 + p")?.textContent;
    return cause ?? `The server answered with error ${status}.`;
  };

  const report = (part, message, retry) => {
    // A part that polls fails repeatedly. Keep its notice, so that the button stays clickable.
    if (notices.get(part)?.firstChild.data === message) return;
    clear(part);
    const notice = document.createElement("p");
    const button = document.createElement("button");
    notice.className = "notice error load-failure";
    notice.setAttribute("role", "alert");
    notice.append(message, " ", button);
    Object.assign(button, { type: "button", className: "link", textContent: "Try again" });
    button.addEventListener("click", () => {
      clear(part);
      retry();
    });
    part.after(notice);
    notices.set(part, notice);
  };

  // Only a GET is safe to repeat. A part with data-own-notice reports its failures itself.
  for (const name of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(name, ({ target, detail: { xhr } }) => {
      if (!target.matches("[hx-get]:not([data-own-notice])")) return;
      const what = target.dataset.failure ?? "This part of the page did not load.";
      const retry = () => htmx.ajax("GET", target.getAttribute("hx-get"), { source: target });
      // A second failure comes back here as an event.
      report(target, `${what} ${causeOf(xhr.status, xhr.response)}`, () => retry().catch(() => {}));
    });
  }
  document.addEventListener("htmx:beforeOnLoad", ({ target, detail: { xhr } }) => {
    if (xhr.status < 400) clear(target);
  });
  htmx.config.timeout = 120_000;

  const reportChart = async (image) => {
    // An image's error event has no status, so ask again for the cause.
    const reply = await fetch(image.currentSrc).catch(() => null);
    const cause = reply?.redirected
      ? "You are signed out. Reload the page to sign in."
      : causeOf(reply?.status ?? 0, await reply?.text());
    const retry = () => image.setAttribute("src", image.getAttribute("src"));
    report(image.parentElement, `The chart did not load. ${cause}`, retry);
  };
  const CHART = "figure picture img";
  document.addEventListener("error", ({ target }) => target.matches(CHART) && reportChart(target), true);
  document.addEventListener("load", ({ target }) => target.matches(CHART) && clear(target.parentElement), true);
  // It may have failed before this script ran.
  for (const image of document.querySelectorAll(CHART)) {
    if (image.currentSrc && image.complete && !image.naturalWidth) reportChart(image);
  }
}
