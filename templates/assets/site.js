// Search, filters and copy buttons. Every page can be read without this.

// A search box over one list on one page.
for (const finder of document.querySelectorAll("[data-finder]")) {
  const items = [...finder.closest("section, main").querySelectorAll("[data-item]")];
  const search = finder.querySelector("input");
  const count = finder.querySelector("output");
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const item of items) item.hidden = !words.every((word) => item.textContent.toLowerCase().includes(word));
    const shown = items.filter((item) => !item.hidden).length;
    count.textContent = shown === items.length ? "" : count.dataset.pattern.replace("#1", shown).replace("#2", items.length);
  };
  search.addEventListener("input", apply);
  addEventListener("pageshow", () => setTimeout(apply)); // the Back button restores the box's text without an input event
  finder.hidden = false;
}

// The filters of cases live in the URL. explore.js applies them, and is loaded only once there is one.
for (const form of document.querySelectorAll(".explorer")) {
  const names = ["q", "show", "outcome", "class", "model", "right", "wrong", "list"];
  const toggles = [...form.querySelectorAll("[aria-pressed]")];
  const status = form.querySelector("output");
  const loadAll = async ({ index, style, script }) => {
    await Promise.all([load("script", { src: index }), load("link", { rel: "stylesheet", href: style })]);
    await load("script", { src: script });
  };
  const inUrl = () => Object.fromEntries(names.map((name) => [name, new URLSearchParams(location.search).get(name) ?? ""]));
  let loading, typing, applied, lastChanged;

  const fill = (wanted) => {
    for (const field of form.querySelectorAll("select, input:not(:focus)")) field.value = wanted[field.name];
    for (const toggle of toggles) toggle.setAttribute("aria-pressed", toggle.value === wanted.show);
  };

  const apply = async (isArriving) => {
    const [query, wanted] = [(applied = location.search), inUrl()];
    const isSet = Object.values(wanted).some(Boolean);
    form.querySelector("[type=reset]").hidden = !isSet;
    fill(wanted);
    if (!isSet && !loading) return;
    form.setAttribute("aria-busy", true);
    try {
      await (loading ??= loadAll(form.dataset));
    } catch {
      loading = null;
      status.textContent = status.dataset.failed;
    }
    if (query !== applied) return;
    fill(wanted);
    if (loading) await window.explore(wanted, isArriving);
    if (query !== applied) return;
    form.removeAttribute("aria-busy");
    keepFilters();
  };

  // Each change adds an entry to the browser's history, except that consecutive keystrokes share one.
  const change = (changes, field) => {
    clearTimeout(typing);
    const wanted = { ...inUrl(), q: form.elements.q.value, ...changes };
    const query = String(new URLSearchParams(Object.entries(wanted).filter(([, value]) => value)));
    const step = field === "q" && lastChanged === "q" ? "replaceState" : "pushState";
    const section = form.closest("section[id]");
    if (query === location.search.slice(1)) return;
    history[step](null, "", location.pathname + (query && `?${query}`) + (section ? `#${section.id}` : ""));
    lastChanged = field;
    apply();
  };

  form.addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    if (target.name === "q") typing = setTimeout(change, 250, {}, "q");
    else change({ [target.name]: target.value });
  });
  for (const toggle of toggles) toggle.onclick = () => change({ show: toggle.value === inUrl().show ? "" : toggle.value });
  form.onsubmit = () => (change({}, "q"), false);
  form.onreset = () => change(Object.fromEntries(names.map((name) => [name, ""])));
  addEventListener("popstate", () => {
    if (location.search === applied) return;
    lastChanged = null;
    form.elements.q.value = inUrl().q;
    apply();
  });
  // Only some pairs of models have an anchor. A link to any other pair filters to the cases that the first model won.
  const leadToPair = () => {
    const anchor = decodeURIComponent(location.hash.slice(1));
    const pair = !document.getElementById(anchor) && anchor.match(/^(.+)\.(?:lead|wins)-over-(.+)$/);
    if (!pair || !form.elements.right) return;
    const ids = [...form.elements.right.options].map(({ value }) => value);
    const [right, wrong] = pair.slice(1).map((name) => ids.find((id) => id.replace(/[^\p{L}\p{N}_.-]/gu, "-") === name));
    if (right && wrong) location.replace(`?${new URLSearchParams({ right, wrong })}#${form.closest("[id]").id}`);
  };
  addEventListener("hashchange", leadToPair);
  leadToPair();
  form.hidden = false;
  const isNew = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  apply(isNew && !location.hash).then(() => isNew && applied && document.querySelector(":target")?.scrollIntoView());
}

// A crowded run's page has no filters, so it forwards a link to such a pair to the first page of cases.
for (const link of document.querySelectorAll("[data-has-filters]")) {
  if (/\.(lead|wins)-over-/.test(location.hash) && !document.getElementById(decodeURIComponent(location.hash.slice(1)))) {
    location.replace(link.pathname + location.hash);
  }
}

function load(tag, properties) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement(tag), properties, { onload, onerror }));
  });
}

function keepFilters() {
  const links = ".pager a, .matrix a:not([href^='#']), a.language, [data-keeps-filters], [data-onward]";
  for (const link of document.querySelectorAll(links)) link.search = location.search;
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const code = button.parentElement.querySelector("code");
  const label = button.textContent;
  // With no base_url, only the browser knows where the site is.
  if (button.dataset.root && location.protocol.startsWith("http")) {
    code.textContent = code.textContent.replaceAll("SITE/", new URL(button.dataset.root, location.href).href);
  }
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = button.dataset.copy;
    setTimeout(() => (button.textContent = label), 1500);
  });
  button.hidden = !navigator.clipboard;
}

// Another language opens at the same place, with the same filters.
for (const link of document.querySelectorAll("a.language")) {
  const keepPlace = () => Object.assign(link, { search: location.search, hash: location.hash });
  for (const event of ["pointerdown", "focus", "click"]) link.addEventListener(event, keepPlace);
  addEventListener("hashchange", keepPlace);
  keepPlace();
}
