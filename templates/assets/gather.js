// Brings matching cases from other pages onto this one. explore.js imports it, and only over HTTP.

const READERS = 4; // pages that are fetched at once
const gathered = new Map(); // articles, by the case's index in the kit

// A copied case links to its original page, which is its permanent address.
function copied(article, url) {
  const copy = document.importNode(article, true);
  for (const link of copy.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), url);
  copy.classList.add("gathered");
  return copy;
}

// `wanted` has each page's URL with the places and anchors to take from it. `own` are this page's articles, by place.
// It returns all the articles that the page now has, by place.
export async function gather(wanted, own, fetched, signal, onProgress) {
  const places = new Set(wanted.flatMap(({ cases }) => cases.map(({ place }) => place)));
  for (const [place, article] of gathered) {
    if (places.has(place)) continue;
    article.remove();
    gathered.delete(place);
  }
  const lacking = wanted.filter(({ cases }) => cases.some(({ place }) => !gathered.has(place)));
  const waiting = lacking.values();
  let done = 0;
  const reader = async () => {
    for (const { url, cases } of waiting) {
      const page = await fetched(url, signal).catch(() => null);
      if (signal.aborted) return;
      for (const { place, anchor } of cases) {
        const article = !gathered.has(place) && page?.getElementById(anchor);
        if (article) gathered.set(place, copied(article, url));
      }
      onProgress(++done, lacking.length);
    }
  };
  await Promise.all(Array.from({ length: READERS }, reader));
  if (signal.aborted) return own;

  const ordered = [...gathered].sort(([first], [second]) => first - second);
  const [[firstPlace, first], [, last]] = [[...own][0], [...own].at(-1)];
  first.before(...ordered.filter(([place]) => place < firstPlace).map(([, article]) => article));
  last.after(...ordered.filter(([place]) => place > firstPlace).map(([, article]) => article));
  return new Map([...own, ...gathered]);
}
