// Shows the two results that the URL names. The build has worded every figure and verdict: see views/ranking/sides.py.

(() => {
  const data = window.sidesData;
  const root = document.getElementById("sides");
  const part = (selector) => root.querySelector(selector);
  const menus = { a: part("[name=a]"), b: part("[name=b]"), class: part("[name=class]") };
  const FIRST_SHOWN = 10; // cases of each list
  const canFetch = location.protocol !== "file:";

  const written = (value) => value.toLocaleString(document.documentElement.lang);
  const filled = (text, ...values) => text.replace(/#([12])/g, (_, at) => written(values[at - 1]));
  const say = (name, ...values) => filled(root.dataset[name], ...values);
  const slug = (id) => (Object.hasOwn(data.slugs, id) ? data.slugs[id] : id);
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  };
  const line = (className, text) => text && element("small", { className }, text);
  const sized = (className, percent) => element("span", { className, style: `width: ${percent}%` });

  // A result is named by `run/ID`. A bare ID or model's name means the one in `run`, or else the first that has it.
  function sideNamed(name, run) {
    const withKey = (key) => data.sides.find((side) => side.key === key);
    return withKey(name) ?? withKey(`${run}/${name}`) ?? data.sides.find((side) => side.aliases.includes(name));
  }

  const valueOf = (side, place) => side.values[side.value_of[place]];

  // The cases that each side won, the widest margins first, and how many of the rest have a verdict for both.
  function sorted(a, b) {
    const [won, margins] = [[[], []], []];
    let level = 0;
    for (const place of data.ids.keys()) {
      const [[ours, ourText], [theirs, theirText]] = [valueOf(a, place), valueOf(b, place)];
      margins[place] = ours === null || theirs === null ? 0 : ours - theirs;
      if (margins[place]) won[margins[place] > 0 ? 0 : 1].push(place);
      else if (ourText && theirText) level += 1;
    }
    for (const places of won) places.sort((one, other) => Math.abs(margins[other]) - Math.abs(margins[one]));
    return { won, level };
  }

  function card({ name, result }) {
    return [
      element("p", { className: "headline" }, element("strong", {}, result.value), element("span", {}, result.count)),
      line("", [data.measure, result.rank && say("rank", result.rank)].filter(Boolean).join(" · ")),
      line("caveats", result.notes),
      result.model_href && element("a", { href: result.model_href }, name),
      element("a", { href: result.run.href }, result.run.text),
    ].filter(Boolean);
  }

  function verdict(a, b) {
    const [first, second] = [a, b].map((side) => data.sides.indexOf(side)).sort((one, other) => one - other);
    const texts = data.verdicts[data.sides[first].verdict_of[second - first - 1]] ?? [say("untested")];
    const [sentence, remarks] = texts.map((text) => filled(text, data.sides[first].name, data.sides[second].name));
    return [element("p", { className: "lede" }, sentence), element("p", { className: "quiet" }, remarks)];
  }

  function tally(a, b, { won: [ours, theirs], level }) {
    const open = data.ids.length - ours.length - theirs.length - level;
    const parts = [
      ["a", ours.length, element("a", { href: "#first-won" }, say("won", a.name, ours.length))],
      ["level", level, say("level", level)],
      ...(open ? [["open", open, say("uncompared", open)]] : []),
      ["b", theirs.length, element("a", { href: "#second-won" }, say("won", b.name, theirs.length))],
    ];
    return [
      element("div", { className: "split" }, ...parts.map(([look, count]) => sized(look, (100 * count) / data.ids.length))),
      element("ul", {}, ...parts.map(([className, , label]) => element("li", { className }, label))),
    ];
  }

  function scoreRows(a, b) {
    return a.scores.map(({ label, text }, at) => {
      const values = [text, b.scores[at].text].map((value) => element("td", {}, text === b.scores[at].text ? value : element("b", {}, value)));
      return element("tr", {}, element("th", { scope: "row" }, label), ...values);
    });
  }

  function classRows(a, b, { won }) {
    const byClass = won.map((places) => Map.groupBy(places, (place) => data.class_of[place]));
    const cell = (className, { href, track, value, count, open }) => {
      const bar = element("span", { className: "meter" }, sized("", track.known), track.open && sized("open", track.open - track.known));
      return element("td", { className }, element("a", { href }, bar, element("b", {}, value), line("", count)), line("caveats", open));
    };
    return a.classes.map((ours, number) => {
      const counts = byClass.map((groups) => groups.get(number)?.length ?? 0);
      const href = `?${new URLSearchParams({ a: a.key, b: b.key, class: data.classes[number] })}#cases`;
      const score = counts.map(written).join(" – ");
      const wins = element("td", {}, counts.some(Boolean) ? element("a", { href }, score) : score);
      return element("tr", {}, element("th", { scope: "row" }, data.class_labels[number]), cell("a", ours), cell("b", b.classes[number]), wins);
    });
  }

  const pageOf = (side, place) => new URL(`${side.pages}${Math.floor(place / data.per_page) + 1}/index.html`, location.href);
  const anchorOf = (place) => `case-${slug(data.ids[place])}`;

  async function fetchedCase(side, place) {
    const url = pageOf(side, place);
    const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
    const article = page.getElementById(anchorOf(place));
    for (const link of article.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), url);
    const isOwn = (output) => output.id.startsWith(`${article.id}~${slug(side.aliases[0])}~`);
    const outputs = [...article.querySelectorAll(".output")].filter(isOwn);
    outputs[0].open = true; // a case that is too large for its page has none here, and this throws
    for (const node of article.querySelectorAll("[id]")) node.removeAttribute("id");
    return { statement: article.querySelector(".statement"), notices: article.querySelectorAll(".notice"), outputs };
  }

  async function showAnswers(fold, sides, place) {
    fold.ariaBusy = "true";
    try {
      const both = await Promise.all(sides.map((side) => fetchedCase(side, place)));
      const columns = both.map(({ notices, outputs }) => element("div", { className: "outputs" }, ...notices, ...outputs));
      fold.append(element("div", { className: "case" }, both[0].statement, element("div", { className: "both" }, ...columns)));
    } catch {
      fold.append(element("p", { className: "quiet" }, say("unread")));
    }
    fold.ariaBusy = null;
  }

  function caseItem(sides, place) {
    const answer = (side, at) => {
      const href = `${pageOf(side, place)}?${new URLSearchParams({ model: side.aliases[0] })}#${anchorOf(place)}`;
      return element("a", { href, className: "ab"[at] }, element("span", {}, side.name), " ", element("b", {}, valueOf(side, place)[1]));
    };
    const name = element("b", {}, `${say("case")} ${data.ids[place]}`);
    const tag = data.classes.length > 1 && line("", data.class_labels[data.class_of[place]]);
    const fold = canFetch && element("details", {}, element("summary", {}, say("show")));
    if (fold) fold.addEventListener("toggle", () => showAnswers(fold, sides, place), { once: true });
    return element("li", {}, element("span", {}, name, tag), ...sides.map(answer), fold);
  }

  function caseList(winner, sides, places) {
    const list = element("ul", { className: "differing" });
    const more = element("button", { type: "button" }, say("more"));
    const extend = () => {
      const shown = list.children.length;
      list.append(...places.slice(shown, 4 * shown + FIRST_SHOWN).map((place) => caseItem(sides, place)));
      more.hidden = list.children.length === places.length;
      return list.children[shown];
    };
    more.onclick = () => extend().querySelector("a").focus();
    extend();
    const heading = element("h3", {}, say("won", winner.name, places.length));
    return places.length ? [heading, list, more] : [heading, element("p", { className: "quiet" }, say("none"))];
  }

  const ownTitle = document.title;

  function show() {
    const wanted = new URLSearchParams(location.search);
    const [first, second] = ["a", "b"].map((name) => wanted.get(name) && sideNamed(wanted.get(name), wanted.get("run")));
    const a = wanted.get("a") ? first : data.sides.find((side) => side !== second);
    const b = wanted.get("b") ? second : data.sides.find((side) => side !== a);
    for (const [name, side] of Object.entries({ a, b })) {
      menus[name].value = side?.key;
      menus[name].nextElementSibling.replaceChildren(...(side ? card(side) : []));
    }
    const problem = !a || !b ? say("unknown", wanted.get(a ? "b" : "a")) : a === b && say("same");
    part("#compared").hidden = Boolean(problem);
    part("#verdict").replaceChildren(...(problem ? [element("p", { className: "lede" }, problem)] : verdict(a, b)));
    document.title = problem ? ownTitle : `${a.name} · ${b.name} · ${ownTitle}`;
    if (problem) return;

    const cases = sorted(a, b);
    part("#tally").replaceChildren(...tally(a, b, cases));
    for (const heading of root.querySelectorAll("th.a, th.b")) heading.textContent = { a, b }[heading.className].name;
    part("#scores tbody").replaceChildren(...scoreRows(a, b));
    part("#by-class tbody").replaceChildren(...classRows(a, b, cases));
    const only = data.classes.includes(wanted.get("class")) ? wanted.get("class") : "";
    menus.class.value = only;
    const [ours, theirs] = cases.won.map((places) => places.filter((place) => !only || data.classes[data.class_of[place]] === only));
    part("#first-won").replaceChildren(...caseList(a, [a, b], ours));
    part("#second-won").replaceChildren(...caseList(b, [a, b], theirs));
  }

  for (const menu of [menus.a, menus.b]) data.sides.forEach((side) => menu.append(new Option(side.name, side.key)));
  data.classes.forEach((name, number) => menus.class.append(new Option(data.class_labels[number], name)));
  part("#by-class").hidden = menus.class.parentElement.hidden = data.classes.length < 2;
  part("#scores").hidden = !data.sides[0].scores.length;
  const shownClasses = data.sides[0].classes.length;
  part("#by-class .intro").append(data.class_measure, shownClasses < data.classes.length ? `. ${say("firstClasses", shownClasses, data.classes.length)}` : "");

  let applied = location.search;
  root.addEventListener("change", () => {
    const chosen = Object.entries(menus).map(([name, menu]) => [name, menu.value]);
    history.pushState(null, "", `?${String(new URLSearchParams(chosen.filter(([, value]) => value))).replaceAll("%2F", "/")}`);
    applied = location.search;
    show();
  });
  addEventListener("popstate", () => {
    if (applied !== location.search) show();
    applied = location.search;
  });
  show();
  root.hidden = false;
  document.getElementById("neighbours").hidden = true;
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
})();
