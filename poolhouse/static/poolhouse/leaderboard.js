// Keeps the ticked runs in the URL, and refreshes the leaderboard without disturbing its reader.
{
  const autoUpdate = document.querySelector("#auto-update input");
  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  let beforeSwap;

  if (autoUpdate) autoUpdate.parentElement.hidden = false;

  const withRuns = (address, name, ids) => {
    const url = new URL(address, location);
    url.searchParams.delete(name);
    for (const id of ids) url.searchParams.append(name, id);
    return url;
  };

  const linkTicked = () => {
    const ids = all("#scores :checked").map((box) => box.value);
    history.replaceState(history.state, "", withRuns(location, "run", ids));
    for (const link of all("[data-ticked], #chart figcaption a")) {
      link.href = withRuns(link.href, link.dataset.ticked ?? "run", ids);
    }
  };

  const checkFit = () => {
    const scores = byId("scores");
    const fits = scores && scores.firstElementChild.offsetWidth <= scores.offsetWidth;
    document.body.classList.toggle("table-fits", Boolean(fits));
  };

  const prepareTable = () => {
    const ids = new URLSearchParams(location.search).getAll("run");
    for (const box of all("#scores input")) box.checked = ids.includes(box.value);
    linkTicked();
    checkFit();
  };
  prepareTable();
  addEventListener("resize", checkFit);
  document.addEventListener("change", ({ target }) => target.name === "run" && linkTicked());

  // Drawing is costly, so the chart catches up with the table only while it is in view.
  const chartWatcher = new IntersectionObserver((entries) => {
    if (!entries.at(-1).isIntersecting) return;
    chartWatcher.disconnect();
    const { query, version } = byId("leaderboard").dataset;
    for (const part of all("#chart :is(source, img, figcaption a)")) {
      const attribute = ["srcset", "src", "href"].find((name) => part.hasAttribute(name));
      const url = new URL(part.getAttribute(attribute), location);
      const own = [...url.searchParams].filter(([name]) => ["look", "format", "run"].includes(name));
      url.search = new URLSearchParams([...new URLSearchParams(query), ...own, ["version", version]]);
      part.setAttribute(attribute, url);
    }
  });

  document.addEventListener("htmx:beforeRequest", (event) => {
    const inUse = !getSelection().isCollapsed || document.activeElement === byId("queue-depth");
    if (document.hidden || !autoUpdate.checked || inUse) event.preventDefault();
  });

  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    byId("out-of-date").hidden = Boolean(detail.successful);
  });

  document.addEventListener("htmx:beforeSwap", () => {
    const { scrollLeft: left, scrollTop: top } = byId("scores") ?? {};
    beforeSwap = { depth: byId("queue-depth")?.value, left, top };
  });

  document.addEventListener("htmx:afterSwap", () => {
    prepareTable();
    if (beforeSwap.depth && byId("queue-depth")) byId("queue-depth").value = beforeSwap.depth;
    byId("scores")?.scrollTo(beforeSwap);
    if (byId("chart")) chartWatcher.observe(byId("chart"));
  });
}
