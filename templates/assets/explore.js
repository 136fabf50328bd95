// Filters and searches all the pages of cases. site.js loads this and the index of cases once a filter is set.
// Indexes tell which cases match. Their pages are then read, a few at a time, to show them and to check phrases.
// A browser allows that reading only over HTTP. A case's `place` is its number in the kit, from 0.

window.caseWords = []; // filled by the files of the word index: see case_indexes.py

window.explore = (() => {
  const index = window.caseIndex;
  const form = document.querySelector(".explorer");
  const scope = form.closest("section, main");
  const [status, coverage, list, more] = form.querySelector(".found").children;
  const pagers = new Map([...scope.querySelectorAll(".pager")].map((pager) => [pager, [...pager.children]]));
  const here = Number(form.dataset.page);
  const firstHere = (here - 1) * index.per_page;
  const own = new Map([...scope.querySelectorAll(".case")].map((article, offset) => [firstHere + offset, article]));
  const everyCase = [...index.ids.keys()];
  const canFetch = location.protocol !== "file:";
  const sentences = index.sentences[document.documentElement.lang];
  const SEARCH_BUDGET = 2e6; // characters of pages that are read before the reader is asked for more
  const FILTER_BUDGET = 8e6;
  const KEPT_PAGES = 30;
  const LISTED = 1000; // links that each step adds to the list

  const number = (value) => value.toLocaleString(document.documentElement.lang);
  const say = (name, ...values) => sentences[name].replace(/#([12])/g, (_, at) => number(values[at - 1]));
  const lookUp = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
  const slug = (id) => lookUp(index.slugs, id) ?? id;
  const anchorOf = (place) => `case-${slug(index.ids[place])}`;
  const pageOf = (place) => Math.floor(place / index.per_page) + 1;
  const pageUrl = (page) => new URL(`${form.dataset.pages}${page}/index.html`, location.href).href;
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  // Runs a further file of the indexes, once. `load` is defined in site.js.
  const scripts = new Map();
  function loadIndex(file) {
    const indexUrl = new URL(form.dataset.index, location.href);
    const src = new URL(file + indexUrl.search, indexUrl).href;
    if (!scripts.has(src)) scripts.set(src, load("script", { src }).catch((error) => (scripts.delete(src), Promise.reject(error))));
    return scripts.get(src);
  }

  // Filters. The build has decided what holds of each case, so these only look it up.

  function resultOf(model, place) {
    const [tags, merit] = index.results[lookUp(index.result_of, model)?.[place]] ?? [];
    return { tags: index.tags[tags] ?? {}, merit: merit ?? NaN };
  }

  function countOf(tag, model, place) {
    const models = model ? [model] : index.configurations;
    return models.reduce((sum, id) => sum + (lookUp(resultOf(id, place).tags, tag) ?? 0), 0);
  }

  function inList(anchor) {
    let place = 0;
    const places = new Set(lookUp(index.lists, anchor)?.map((gap) => (place += gap)));
    return (place) => places.has(place);
  }

  async function filtered({ show, outcome, model, right, wrong, list, class: className }) {
    const isOfClass = (place) => !className || index.classes[index.class_of[place]] === className;
    if (!index.configurations.length || !(show || outcome || model || right || wrong || list)) return everyCase.filter(isOfClass);
    await loadIndex("results.js");
    const has = (tag, id) => (place) => countOf(tag, id, place) > 0;
    const isBetter = (place) => resultOf(right, place).merit > resultOf(wrong, place).merit;
    const tests = [
      model && (() => index.configurations.includes(model)),
      isOfClass,
      list && inList(list),
      show && (model && show !== "disagree" ? has(show, model) : inList(show)),
      outcome && has(outcome, model),
      ...(right && wrong ? [isBetter] : [right && has("passed", right), wrong && has("failed", wrong)]),
    ].filter(Boolean);
    return everyCase.filter((place) => tests.every((test) => test(place)));
  }

  // Words. A term is a word, which may be the start of a longer one, or a phrase in quotes, which must stand whole.

  const folded = (text) =>
    text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const letter = new RegExp(index.letter, "u");

  function termsOf(query) {
    const found = [...folded(query).matchAll(/(?<!\S)["«]\s*([^"»]*[^\s"»])\s*(?:["»](?!\S)|$)|\S+/g)];
    return found.map(([typed, phrase]) => {
      const text = phrase ?? typed;
      const words = text.match(new RegExp(index.word, "gu")) ?? [];
      const isWhole = Boolean(phrase) || /^\w$/.test(words.at(-1)); // the index cannot complete a single letter
      const before = letter.test(text[0]) ? `(?:(?<!${index.letter})|(?<=\\\\n))` : "";
      const after = isWhole && letter.test(text.at(-1)) ? `(?!${index.letter})` : "";
      const literal = text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+");
      const isInIndex = words[0] === text && text.length < index.longest_word;
      return { text, words, isWhole, isInIndex, pattern: new RegExp(before + literal + after, "gu") };
    });
  }

  async function casesWith(word, isWhole) {
    const fileNumber = new TextEncoder().encode(word).slice(0, 2).reduce((sum, byte) => sum * 256 + byte);
    await Promise.all(index.word_files.map((files) => loadIndex(files[fileNumber % files.length])));
    const key = [...word].slice(0, index.longest_word).join("");
    const places = new Set();
    for (const [first, entries] of caseWords) {
      const keys = isWhole ? [key] : Object.keys(entries).filter((other) => other.startsWith(key));
      for (const found of keys) for (const mark of lookUp(entries, found) ?? "") places.add(first + mark.codePointAt(0));
    }
    return places;
  }

  // The cases that may have every term, by place. One `isSure` unless only its page can tell.
  async function candidates(places, terms, models) {
    const sets = ({ words, isWhole }) => Promise.all(words.map((word, at) => casesWith(word, isWhole || at < words.length - 1)));
    const having = await Promise.all(terms.map(sets));
    const hits = new Map();
    for (const place of places) {
      const name = terms.length ? folded(`${index.ids[place]}\n${index.classes[index.class_of[place]]}`) : "";
      const inText = terms.filter((term) => !name.includes(term.text));
      if (!inText.every((term) => having[terms.indexOf(term)].every((cases) => cases.has(place)))) continue;
      const isSure = inText.every((term) => term.isInIndex && !models.length);
      hits.set(place, { place, terms: inText, isSure, anchor: anchorOf(place) });
    }
    return hits;
  }

  // Where a term stands in a text. Folding can change the text's length, so the offsets are traced back.
  function spansOf(term, text) {
    const plain = folded(text);
    const found = [...plain.matchAll(term.pattern)].map((match) => [match.index, match.index + match[0].length]);
    if (!found.length || plain.length === text.length) return found;
    const origins = text.split("").flatMap((unit, at) => (unit < "\x80" ? at : Array(folded(unit).length).fill(at)));
    return found.map((span) => span.map((at) => origins[at] ?? text.length));
  }

  // Pages. A passage is a part of a case's statement or of an output, with the anchor that leads to it.

  const kept = new Map();
  let charactersRead = 0;

  async function fetchedText(url, signal) {
    if (!kept.has(url)) {
      const response = await fetch(url, { signal });
      if (!response.ok) throw new Error(`${response.status} ${url}`);
      kept.set(url, await response.text());
      if (kept.size > KEPT_PAGES) kept.delete(kept.keys().next().value);
    }
    charactersRead += kept.get(url).length;
    return kept.get(url);
  }

  const fetched = async (url, signal) => new DOMParser().parseFromString(await fetchedText(url, signal), "text/html");
  const TEXTS = ".statement :is(.verbatim, dd:not(:has(li)), dd li, pre, .why span), .output :is(samp, .call b, li.call, blockquote)";
  const passagesOf = (article) =>
    [...article.querySelectorAll(TEXTS)].map((node) => ({ anchor: node.closest(".output, .case").id, text: node.textContent }));

  // A long case continues on pages of its own, and perhaps in text files.
  async function laterPassages(article, url, signal) {
    const beside = (link) => new URL(link.getAttribute("href").split("#")[0], url).href;
    const passages = [];
    for (let onward = article.querySelector("[data-onward]"); onward; ) {
      const sheet = await fetched(beside(onward), signal);
      passages.push(...passagesOf(sheet.querySelector(".case")));
      for (const link of sheet.querySelectorAll("[data-whole]")) {
        passages.push({ anchor: link.closest("[id]").id, text: await fetchedText(beside(link), signal) });
      }
      onward = sheet.querySelector("[data-onward]");
    }
    return passages;
  }

  // Looks for a hit's terms in its case, to make sure of it and to give it an excerpt. It says whether the hit stands.
  async function isConfirmed(hit, article, models, signal) {
    const isChosen = ({ anchor }) =>
      anchor === article.id || !models.length || models.some((id) => anchor.startsWith(`${article.id}~${slug(id)}~`));
    const later = hit.isSure || !canFetch ? [] : await laterPassages(article, pageUrl(pageOf(hit.place)), signal);
    const passages = hit.terms.length ? [...passagesOf(article), ...later].filter(isChosen) : [];
    const found = hit.terms.map((term) => passages.find(({ text }) => folded(text).search(term.pattern) >= 0));
    if (found[0]) Object.assign(hit, { anchor: found[0].anchor, excerpt: excerpt(found[0].text, hit.terms[0]) });
    hit.isSure ||= found.every(Boolean);
    return hit.isSure || (!canFetch && Boolean(article.querySelector("[data-onward]")));
  }

  function excerpt(text, term) {
    const [[at]] = spansOf(term, text);
    const [start, end] = [Math.max(at - 40, 0), at + 90];
    return (start ? "…" : "") + text.slice(start, end).toWellFormed() + (end < text.length ? "…" : "");
  }

  // Reads one page for the hits that are on it, and shows their cases if this page shows any.
  async function readPage(page, { hits, models, shown }, signal) {
    const source = own.size && page === here ? document : await fetched(pageUrl(page), signal);
    for (const hit of [...hits.values()].filter(({ place }) => pageOf(place) === page)) {
      const article = source.getElementById(anchorOf(hit.place));
      if (!(await isConfirmed(hit, article, models, signal))) hits.delete(hit.place);
      signal.throwIfAborted();
      if (own.size && hit.isSure) shown.set(hit.place, own.get(hit.place) ?? gathered(article, hit.place, shown));
      hit.isRead = true;
    }
  }

  // Copies a case onto this page, in the kit's order. Its links still lead to its own page, which is its permanent address.
  function gathered(article, place, shown) {
    const copy = document.importNode(article, true);
    for (const link of copy.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), pageUrl(pageOf(place)));
    copy.classList.add("gathered");
    const present = new Map([...own, ...shown]);
    const earlier = [...present.keys()].filter((other) => other < place);
    if (earlier.length) present.get(Math.max(...earlier)).after(copy);
    else scope.querySelector(".case").before(copy);
    return copy;
  }

  // The page

  function narrow(isShown, models) {
    const order = scope.dataset.order?.split(" "); // a ranked run's own page has its columns in the ranking's order
    const isOther = (column) => models.length > 0 && !models.includes(index.configurations[order?.[column] ?? column]);
    for (const items of [[...own.values()], scope.querySelectorAll(".matrix tbody tr")]) {
      items.forEach((item, offset) => (item.hidden = !isShown(firstHere + offset)));
    }
    for (const row of scope.querySelectorAll(".outputs, .matrix tr")) {
      [...row.children].slice(row.matches("tr") ? 1 : 0).forEach((cell, column) => (cell.hidden = isOther(column)));
    }
  }

  function filterName(wanted) {
    const label = (name) => form.elements[name]?.selectedOptions?.[0]?.text ?? wanted[name];
    const isDuel = wanted.right && wanted.wrong;
    const names = [...(isDuel ? [] : ["right", "wrong"]), "model", "outcome", "class", "q"].filter((name) => wanted[name].trim());
    return [
      lookUp(index.list_names?.[document.documentElement.lang] ?? {}, wanted.list),
      form.querySelector("[aria-pressed=true]")?.textContent,
      isDuel && say("named.duel", label("right"), label("wrong")),
      ...names.map((name) => say(`named.${name}`, label(name))),
    ].filter(Boolean).join(" · ");
  }

  const heading = own.size ? scope.querySelector("h1") : null;
  const [ownHeading, ownTitle] = [heading?.textContent, document.title];

  function rename(name) {
    if (!heading) return;
    heading.replaceChildren(name ? element("span", {}, name) : ownHeading);
    document.title = ownTitle.replace(ownHeading, () => name || ownHeading);
  }

  function highlight(terms) {
    const found = new Highlight();
    for (const part of terms.length ? scope.querySelectorAll(`.case:not([hidden]) :is(${TEXTS}), .found li span`) : []) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode()) && found.size < 2000; ) {
        for (const [startOffset, endOffset] of terms.flatMap((term) => spansOf(term, node.data))) {
          found.add(new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }));
        }
      }
    }
    CSS.highlights.set("found", found);
  }

  function summary({ wanted, hits, terms, models, shown, unread }, sure) {
    const tag = wanted.outcome || (wanted.show === "retried" && wanted.show);
    const attempts = tag && index.results ? sure.reduce((sum, { place }) => sum + countOf(tag, wanted.model, place), 0) : 0;
    const isAcross = wanted.show === "disagree" || (wanted.show === "never" && !wanted.model);
    const unsure = hits.size - sure.length;
    status.textContent = unsure ? say("so_far", sure.length) : say("matching", sure.length, index.ids.length);
    coverage.textContent = [
      attempts > sure.length && say("attempts", attempts),
      unsure ? say(canFetch ? "unchecked" : "from_disk", unsure) : say(terms.length ? "searched" : "filtered"),
      wanted.right && wanted.wrong && say("better"),
      isAcross && index.lists?.left_out && say("not_run"),
      models.length && say("chosen"),
      own.size && shown.size < sure.length && say("here", shown.size),
      unread.length && say("not_loaded", unread.length),
    ].filter(Boolean).join(" ");
  }

  // Over HTTP, a button reads on. From disk, the pager leads to the nearest pages that have a match.
  function waysOn({ hits, waiting }) {
    const pages = [...hits.keys()].map(pageOf);
    const link = (page, rel, text) => (page ? [element("a", { href: pageUrl(page) + location.search, rel }, text)] : []);
    if (!own.size) return [];
    if (canFetch) return waiting.length ? [element("button", { onclick: more.onclick }, more.textContent)] : [];
    const [before, after] = [pages.findLast((page) => page < here), pages.find((page) => page > here)];
    return [...link(before, "prev", say("previous")), ...link(after, "next", say("next"))];
  }

  function draw(view) {
    const { hits, shown, terms, models, exact } = view;
    const sure = [...hits.values()].filter((hit) => hit.isSure).sort((one, other) => (other.place === exact) - (one.place === exact));
    // From disk no other page can be read, so the cases that have all the words are listed for the reader to open.
    const listed = canFetch ? sure : [...sure, ...[...hits.values()].filter((hit) => !hit.isSure)];
    const item = ({ place, anchor, excerpt, isSure }) => {
      const page = shown.has(place) ? "" : pageUrl(pageOf(place)) + (isSure ? location.search : "");
      const link = element("a", { href: `${page}#${anchor}` }, index.ids[place]);
      return element("li", {}, link, excerpt ? element("span", {}, excerpt) : "");
    };
    const isPaged = index.ids.length > (own.size || scope.querySelectorAll(".matrix tbody tr").length);
    list.replaceChildren(...(isPaged || terms.length ? listed.slice(0, view.listed).map(item) : []));
    more.hidden = !view.waiting.length && listed.length <= view.listed;
    for (const pager of pagers.keys()) pager.replaceChildren();
    [...pagers.keys()].at(-1)?.append(...waysOn(view));
    for (const { place, anchor } of sure) {
      if (shown.has(place) && anchor.includes("~")) document.getElementById(anchor)?.closest(".output")?.classList.add("is-found");
    }
    summary(view, sure);
    narrow((place) => hits.get(place)?.isSure, models);
    highlight(terms);
  }

  // Reads waiting pages until it has a page's worth of matches, or has at least one and has spent its budget.
  async function readOn(view, signal) {
    const count = () => [...view.hits.values()].filter((hit) => hit.isRead).length;
    const [before, limit] = [count(), charactersRead + (view.terms.length ? SEARCH_BUDGET : FILTER_BUDGET)];
    while (view.waiting.length && count() - before < index.per_page && (charactersRead < limit || count() === before)) {
      const page = view.waiting.shift();
      await readPage(page, view, signal).catch(() => view.unread.push(page));
      if (signal.aborted) return;
      draw(view);
    }
  }

  function reset() {
    for (const article of scope.querySelectorAll(".gathered")) article.remove();
    for (const output of scope.querySelectorAll(".is-found")) output.classList.remove("is-found");
    for (const [pager, links] of pagers) pager.replaceChildren(...links);
    list.replaceChildren();
    more.hidden = true;
    status.textContent = coverage.textContent = "";
    rename("");
    narrow(() => true, []);
    highlight([]);
  }

  // A page has only the first classes in its own markup.
  const classes = form.elements.class;
  for (const name of classes ? index.classes.slice(classes.length - 1) : []) classes.append(new Option(name, name));

  let running = new AbortController();

  // `isArriving` is true if a link with a filter was just followed. From disk, that goes on to the first page with a match.
  return async (wanted, isArriving) => {
    running.abort();
    const { signal } = (running = new AbortController());
    if (!Object.values(wanted).some((value) => value.trim())) return reset();
    if (wanted.right && wanted.wrong && ![wanted.right, wanted.wrong].every((id) => index.configurations.includes(id))) {
      const pair = new URLSearchParams({ a: wanted.right, b: wanted.wrong, class: wanted.class });
      return location.replace(`${form.dataset.sides}&${pair}#first-won`); // one of the two is from another run
    }

    const terms = termsOf(wanted.q);
    const models = index.configurations.length ? [wanted.model, wanted.right, wanted.wrong].filter(Boolean) : [];
    const hits = await filtered(wanted).then((places) => candidates(places, terms, models)).catch(() => null);
    if (signal.aborted) return;
    reset();
    if (!hits) return void (status.textContent = status.dataset.failed);
    rename(filterName(wanted));

    const exact = index.ids.indexOf(wanted.q.trim());
    const pages = [...new Set([...(hits.has(exact) ? [exact] : []), ...hits.keys()].map(pageOf))];
    const namedAnchor = decodeURIComponent(location.hash.slice(1)).split("~")[0];
    const named = own.size ? everyCase.findIndex((place) => anchorOf(place) === namedAnchor) : -1;
    if (named >= 0 && !own.has(named)) return location.replace(pageUrl(pageOf(named)) + location.search + location.hash);
    if (isArriving && !canFetch && own.size && here === 1 && pages.length && !pages.includes(here)) {
      return location.replace(pageUrl(pages[0]) + location.search);
    }

    const waiting = canFetch && (own.size || terms.length) ? pages.filter((page) => !own.size || page !== here) : [];
    const view = { wanted, terms, models, hits, exact, waiting, shown: new Map(), unread: [], listed: LISTED };
    more.onclick = async () => {
      if (form.ariaBusy) return;
      form.ariaBusy = true;
      view.listed += LISTED;
      draw(view);
      await readOn(view, signal);
      if (!signal.aborted) form.ariaBusy = null;
    };
    if (own.size) await readPage(here, view, signal).catch(() => view.unread.push(here));
    if (signal.aborted) return;
    draw(view);
    if (named < 0) await readOn(view, signal); // a link to one case, such as a hit, reads no other page unless asked
  };
})();
