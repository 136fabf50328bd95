// Filters and searches all the pages of cases. site.js loads this and the index of cases once a filter is set.
// Verdicts come from the index. Text is read from the pages themselves, which a browser allows only over HTTP.

window.explore = (() => {
  const index = window.caseIndex;
  const form = document.querySelector(".explorer");
  const scope = form.closest("section, main");
  const [status, coverage, list, more] = form.querySelector(".found").children;
  const articles = [...scope.querySelectorAll(".case")];
  const pagers = new Map([...scope.querySelectorAll(".pager")].map((pager) => [pager, [...pager.children]]));
  const here = Number(form.dataset.page);
  const firstHere = (here - 1) * index.per_page;
  const own = new Map(articles.map((article, offset) => [firstHere + offset, article]));
  const everyCase = [...index.ids.keys()];
  const canFetch = location.protocol !== "file:";
  const canGather = canFetch && articles.length > 0 && articles.length < index.ids.length;
  const sentences = index.sentences[document.documentElement.lang];
  const READERS = 4; // pages that are fetched at once
  const MOST_KEPT = 40e6; // characters of text that stay in memory for the next search

  const number = (value) => value.toLocaleString(document.documentElement.lang);
  const say = (name, ...values) => sentences[name].replace(/#([12])/g, (_, at) => number(values[at - 1]));
  const folded = (text) => text.normalize("NFC").toLowerCase();
  const slug = (id) => (Object.hasOwn(index.slugs, id) ? index.slugs[id] : id);
  const anchorOf = (place) => `case-${slug(index.ids[place])}`;
  const pageOf = (place) => Math.floor(place / index.per_page) + 1;
  const pageUrl = (page) => new URL(`${form.dataset.pages}${page}/index.html`, location.href).href;
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };

  // Verdicts. A case's pattern has a word for each configuration, with a letter for the outcome of each repetition.
  // A capital letter means that the tool that made the run gave another verdict.

  const { accepted, ungraded, missing } = index.letters;
  const isJudged = (letter) => letter !== ungraded && letter !== missing;
  const passes = (word) => word.includes(accepted);
  const fails = (word) => [...word].some((letter) => isJudged(letter) && letter !== accepted);
  const ran = (word) => [...word].some((letter) => letter !== missing);

  function beats(first, second) {
    const both = [...first].map((letter, place) => [letter, second[place]]).filter((pair) => pair.every(isJudged));
    return both.reduce((lead, [ours, theirs]) => lead + (ours === accepted) - (theirs === accepted), 0) > 0;
  }

  function patternMatches(pattern, wanted) {
    const all = pattern.toLowerCase().split(" ");
    const wordOf = (id, words = all) => words[index.configurations.indexOf(id)] ?? "";
    const chosen = wanted.model ? [wordOf(wanted.model)] : all;
    const distinct = [...new Set(all)];
    const isCounted = chosen.filter(ran).length >= Math.min(chosen.length, 2);
    const shows = {
      failed: () => chosen.some(fails),
      never: () => isCounted && chosen.every((word) => !passes(word) && !word.includes(ungraded)),
      unstable: () => chosen.some((word) => passes(word) && fails(word)),
      disagree: () => distinct.some((first) => distinct.some((second) => beats(first, second))),
      source: () => /[A-Z]/.test(wanted.model ? wordOf(wanted.model, pattern.split(" ")) : pattern),
    };
    if (!chosen[0]) return false;
    if (wanted.show && !(Object.hasOwn(shows, wanted.show) && shows[wanted.show]())) return false;
    if (wanted.outcome && !chosen.some((word) => word.includes(index.letters[wanted.outcome]))) return false;
    const [right, wrong] = [wordOf(wanted.right), wordOf(wanted.wrong)];
    if (wanted.right && wanted.wrong) return wrong !== "" && beats(right, wrong);
    return (!wanted.right || passes(right)) && (!wanted.wrong || fails(wrong));
  }

  function filtered(wanted) {
    const matches = index.patterns.map((pattern) => patternMatches(pattern, wanted));
    const isOfClass = (place) => !wanted.class || index.classes[index.class_of[place]] === wanted.class;
    return everyCase.filter((place) => isOfClass(place) && (matches[index.pattern_of[place]] ?? true));
  }

  // Text. A passage is a case's input and expected answer, or one output, with the anchor that leads to it.

  function passagesOf(article) {
    const statement = article.querySelectorAll(".statement > div > :not(h3, .quiet)");
    const passage = (node, anchor) => {
      const members = node.matches("dl") ? [...node.querySelectorAll("dd")] : [node.matches(".why") ? node.lastChild : node];
      return { anchor, text: members.map((member) => member.textContent).join("\n").normalize("NFC") };
    };
    return [
      ...[...statement].map((node) => passage(node, article.id)),
      ...[...article.querySelectorAll(".output :is(samp, .call b)")].map((node) => passage(node, node.closest(".output").id)),
    ];
  }

  async function fetchedText(url, signal) {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`${response.status} ${url}`);
    return response.text();
  }

  const fetched = async (url, signal) => new DOMParser().parseFromString(await fetchedText(url, signal), "text/html");

  const kept = new Map();
  let keptCharacters = 0;

  // The passages of each case of a page. A long case continues on pages of its own, and perhaps in text files.
  async function readPage(page, signal) {
    if (kept.has(page)) return kept.get(page);
    const cases = [];
    for (const article of (await fetched(pageUrl(page), signal)).querySelectorAll(".case")) {
      let passages = passagesOf(article);
      for (let onward = article.querySelector("[data-onward]"); onward; ) {
        const beside = (link) => new URL(link.getAttribute("href"), pageUrl(page));
        const sheet = await fetched(beside(onward), signal);
        passages = passages.concat(passagesOf(sheet.querySelector(".case")));
        for (const link of sheet.querySelectorAll("[data-whole]")) {
          const text = await fetchedText(beside(link), signal);
          passages.push({ anchor: link.closest("[id]").id, text: text.normalize("NFC") });
        }
        onward = sheet.querySelector("[data-onward]");
      }
      cases.push(passages);
    }
    if (cases.length < index.ids.slice((page - 1) * index.per_page, page * index.per_page).length) {
      throw new Error(`cases are missing from ${pageUrl(page)}`);
    }
    keptCharacters += cases.flat().reduce((sum, passage) => sum + passage.text.length, 0);
    if (keptCharacters < MOST_KEPT) kept.set(page, cases);
    return cases;
  }

  // The first passage that matches, if the case has all the words, or else null. Only the outputs of `models` count, if there are any.
  function hitIn(place, passages, words, models) {
    const anchor = anchorOf(place);
    const name = folded(`${index.ids[place]}\n${index.classes[index.class_of[place]]}`);
    const counts = (own) => own === anchor || !models.length || models.some((id) => own.startsWith(`${anchor}~${slug(id)}~`));
    let lacking = words.filter((word) => !name.includes(word));
    let hit = { place, anchor };
    for (const passage of passages) {
      if (!lacking.length || !counts(passage.anchor)) continue;
      const text = passage.text.toLowerCase();
      const word = lacking.find((word) => text.includes(word));
      if (word && !hit.excerpt) hit = { place, anchor: passage.anchor, excerpt: around(passage.text, text.indexOf(word)) };
      lacking = lacking.filter((word) => !text.includes(word));
    }
    return lacking.length ? null : hit;
  }

  function around(text, at) {
    const [start, end] = [Math.max(at - 40, 0), at + 90];
    return (start ? "…" : "") + text.slice(start, end).toWellFormed() + (end < text.length ? "…" : "");
  }

  async function searchAllPages(places, words, models, signal) {
    const pages = [...Map.groupBy(places, pageOf)];
    const waiting = pages.values();
    const hits = [];
    let [done, unread] = [0, 0];
    const reader = async () => {
      for (const [page, own] of waiting) {
        const cases = await readPage(page, signal).catch(() => null);
        if (signal.aborted) return;
        unread += !cases;
        hits.push(...own.map((place) => hitIn(place, cases?.[place % index.per_page] ?? [], words, models)).filter(Boolean));
        coverage.textContent = say("searching", ++done, pages.length);
      }
    };
    await Promise.all(Array.from({ length: READERS }, reader));
    hits.sort((first, second) => first.place - second.place);
    return { hits, covered: unread ? say("unread", unread, pages.length) : say("searched"), isWhole: !unread };
  }

  // The last search is kept for the tab, so that the next page of its results need not read every page again.
  async function search(places, words, models, signal) {
    const key = new URL(form.dataset.index, location.href).href + form.dataset.pages + location.search;
    const last = remembered();
    if (last?.key === key) return { ...last.found, covered: say("searched") };
    status.textContent = say("searching", 0, new Set(places.map(pageOf)).size);
    const found = await searchAllPages(places, words, models, signal);
    if (found.isWhole && !signal.aborted) remembered({ key, found });
    return found;
  }

  function remembered(value) {
    try {
      return value ? sessionStorage.setItem("search", JSON.stringify(value)) : JSON.parse(sessionStorage.getItem("search"));
    } catch {
      return null; // storage is full, or forbidden
    }
  }

  function searchFromDisk(places, words, models) {
    const passages = (place) => (own.has(place) ? passagesOf(own.get(place)) : []);
    const hits = places.map((place) => hitIn(place, passages(place), words, models)).filter(Boolean);
    if (articles.length === index.ids.length) return { hits, covered: say("searched") };
    const [count, covered] = articles.length ? ["matching_on_page", "from_disk"] : ["matching_ids", "ids_only"];
    return { hits, count: say(count, hits.length), covered: say(covered) };
  }

  // The page

  function narrow(places, models) {
    const shown = new Set(places);
    const order = scope.dataset.order?.split(" "); // a ranked run's own page has its columns in the ranking's order
    const isOther = (column) => models.length > 0 && !models.includes(index.configurations[order?.[column] ?? column]);
    for (const items of [articles, scope.querySelectorAll(".matrix tbody tr")]) {
      items.forEach((item, offset) => (item.hidden = !shown.has(firstHere + offset)));
    }
    for (const row of scope.querySelectorAll(".outputs, .matrix tr")) {
      [...row.children].slice(row.matches("tr") ? 1 : 0).forEach((cell, column) => (cell.hidden = isOther(column)));
    }
  }

  // Lists links to the matches. `isHere` has the indexes of the cases that this page shows.
  function listHits(hits, wanted, isHere) {
    const exact = hits.filter((hit) => index.ids[hit.place] === wanted.q.trim());
    const ordered = [...exact, ...hits.filter((hit) => !exact.includes(hit))];
    const hasExcerpts = hits.some((hit) => hit.excerpt);
    const item = ({ place, anchor, excerpt }) => {
      const page = isHere.has(place) ? "" : pageUrl(pageOf(place)) + location.search;
      const link = element("a", { href: `${page}#${anchor}` }, index.ids[place]);
      return element("li", {}, link, excerpt ? element("span", {}, excerpt) : "");
    };
    more.onclick = () => {
      const count = list.children.length;
      list.append(...ordered.slice(count, count * 4 + (hasExcerpts ? 5 : 1000)).map(item));
      more.hidden = list.children.length === hits.length;
    };
    list.className = hasExcerpts ? "chips excerpts" : "chips";
    list.replaceChildren();
    more.onclick();
  }

  // Matches that are shown together: over HTTP those of as many pages as fill one, and from disk those of one page.
  function inGroups(places) {
    const groups = [];
    for (const ofPage of Map.groupBy(places, pageOf).values()) {
      if (canFetch && groups.at(-1)?.length + ofPage.length <= index.per_page) groups.at(-1).push(...ofPage);
      else groups.push(ofPage);
    }
    return groups;
  }

  // The number of the group that this page shows, from 0, or else -1.
  function groupHere(groups) {
    if (!articles.length) return -1;
    if (!canFetch) return groups.findIndex((group) => pageOf(group[0]) === here);
    return groups.findIndex((group) => pageOf(group.at(-1)) >= here || group === groups.at(-1));
  }

  // Copies a group's cases from other pages onto this one, and returns the cases of the group that it then shows.
  async function bringTogether(group, signal) {
    const elsewhere = [...Map.groupBy(group.filter((place) => !own.has(place)), pageOf)];
    scope.classList.toggle("has-gathered", canGather && elsewhere.length > 0);
    if (!canGather) return group.filter((place) => own.has(place));
    const wanted = elsewhere.map(([page, places]) => ({
      url: pageUrl(page),
      cases: places.map((place) => ({ place, anchor: anchorOf(place) })),
    }));
    const onProgress = (done, of) => (coverage.textContent = say("gathering", done, of));
    const module = await import(new URL(form.dataset.gather, location.href)).catch(() => null);
    const present = module && !signal.aborted ? await module.gather(wanted, own, fetched, signal, onProgress) : own;
    return group.filter((place) => present.has(place));
  }

  // The pager leads from one group of matches to the next.
  function repage(groups, current) {
    const pages = groups.map((group) => pageOf(group[0]));
    const link = (at, text, rel = "") => element("a", { href: pageUrl(pages[at]) + location.search, rel }, text);
    const others = [...pages.keys()].filter((at) => at !== current);
    const before = others.filter((at) => articles.length && (current < 0 ? pages[at] < here : at < current));
    const after = others.slice(before.length);
    const near = [0, ...before.slice(-2), current, ...after.slice(0, 2), pages.length - 1];
    const shown = others.length ? [...new Set(near)].filter((at) => at >= 0) : [];
    for (const pager of pagers.keys()) {
      pager.replaceChildren();
      if (before.length) pager.append(link(before.at(-1), say("previous"), "prev"));
      shown.forEach((at, place) => {
        if (place && at !== shown[place - 1] + 1) pager.append(element("span", {}, "…"));
        pager.append(Object.assign(link(at, number(at + 1)), { ariaCurrent: at === current ? "page" : null }));
      });
      if (articles.length && after.length) pager.append(link(after[0], say("next"), "next"));
    }
  }

  function filterName(wanted) {
    const label = (name) => form.elements[name]?.selectedOptions?.[0]?.text ?? wanted[name];
    const isDuel = wanted.right && wanted.wrong;
    const names = [...(isDuel ? [] : ["right", "wrong"]), "model", "outcome", "class", "q"].filter((name) => wanted[name].trim());
    return [
      form.querySelector("[aria-pressed=true]")?.textContent,
      isDuel && say("named.duel", label("right"), label("wrong")),
      ...names.map((name) => say(`named.${name}`, label(name))),
    ].filter(Boolean).join(" · ");
  }

  // The heading names the filter. A printed page is not filtered, so the original heading is kept for print.
  const heading = articles.length ? scope.querySelector("h1") : null;
  const [ownHeading, ownTitle] = [heading?.textContent, document.title];

  function rename(name) {
    if (!heading) return;
    const both = [element("span", { className: "filtered" }, name), element("span", { className: "unfiltered" }, ownHeading)];
    heading.replaceChildren(...(name ? both : [ownHeading]));
    document.title = ownTitle.replace(ownHeading, () => name || ownHeading);
  }

  function highlight(words) {
    const ranges = [];
    for (const part of words.length ? scope.querySelectorAll(".case:not([hidden]) :is(.statement, pre), .excerpts span") : []) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      for (let node; (node = walker.nextNode()) && ranges.length < 2000; ) {
        const text = node.data.toLowerCase();
        for (const word of text.length === node.data.length ? words : []) {
          for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
            ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
          }
        }
      }
    }
    CSS.highlights?.set("found", ranges.reduce((all, range) => all.add(range), new Highlight()));
  }

  async function showAll(signal) {
    await bringTogether([], signal);
    if (signal.aborted) return;
    narrow(everyCase, []);
    for (const [pager, links] of pagers) pager.replaceChildren(...links);
    status.textContent = coverage.textContent = "";
    highlight([]);
  }

  // A page has only the first classes in its own markup.
  const classes = form.elements.class;
  for (const name of classes ? index.classes.slice(classes.length - 1) : []) classes.append(new Option(name, name));

  let running = new AbortController();
  let awaited = location.hash.slice(1); // a browser does not scroll to a case that is brought here later

  // `isArriving` is true if a link with a filter was just followed. From disk, that goes on to the first page with a match.
  return async (wanted, isArriving) => {
    running.abort();
    const { signal } = (running = new AbortController());
    list.replaceChildren();
    more.hidden = true;
    rename(filterName(wanted));
    if (!Object.values(wanted).some((value) => value.trim())) return showAll(signal);

    const words = folded(wanted.q).split(/\s+/).filter(Boolean);
    const models = [wanted.model, wanted.right, wanted.wrong].filter(Boolean);
    const candidates = filtered(wanted);
    let found = { hits: candidates.map((place) => ({ place, anchor: anchorOf(place) })), covered: say("filtered") };
    if (words.length) found = await (canFetch ? search : searchFromDisk)(candidates, words, models, signal);
    if (signal.aborted) return;

    const places = found.hits.map((hit) => hit.place);
    const groups = inGroups(words.length && !canFetch ? candidates : places);
    const current = groupHere(groups);
    if (isArriving && articles.length && here === 1 && groups.length && current < 0) {
      return location.replace(pageUrl(pageOf(groups[0][0])) + location.search);
    }
    const isPaged = index.ids.length > (articles.length || scope.querySelectorAll(".matrix tbody tr").length);
    status.textContent = found.count ?? say("matching", places.length, index.ids.length);
    narrow(places, models);
    const group = groups[current] ?? [];
    const isHere = new Set(await bringTogether(group, signal));
    if (signal.aborted) return;

    const isRepeated = wanted.right && wanted.wrong && index.patterns.some((pattern) => pattern.indexOf(" ") > 1);
    const needsAll = wanted.show === "disagree" || (wanted.show === "never" && !wanted.model);
    coverage.textContent = [
      found.covered,
      isRepeated && say("better"),
      needsAll && index.patterns.some((pattern) => !pattern.split(" ").every(ran)) && say("not_run"),
      models.length && say("chosen"),
      articles.length && !found.count && isHere.size < places.length && say("here", isHere.size),
      canGather && isHere.size < group.length && say("ungathered", group.length - isHere.size),
    ].filter(Boolean).join(" ");
    narrow(places, models);
    if (isPaged || words.length) listHits(found.hits, wanted, isHere);
    repage(groups, current);
    highlight(words);
    scope.querySelector(`.gathered[id="${CSS.escape(awaited)}"], .gathered [id="${CSS.escape(awaited)}"]`)?.scrollIntoView();
    awaited = "";
  };
})();
