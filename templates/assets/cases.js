// Opens the attempt that the URL names. A long case has pages of its own, so the attempt may be on the next of those.

function followAttempt() {
  const target = decodeURIComponent(location.hash.slice(1));
  const [anchor, attempt] = target.split("~");
  const output = attempt && document.getElementById(target)?.closest(".output");
  const article = attempt && document.getElementById(anchor);
  const onward = article && (article.querySelector("[data-onward]") ?? document.querySelector("main > p > [data-onward]"));
  if (output && !article.querySelector("[data-onward]")) output.open = true;
  else if (onward) location.replace(onward.pathname + location.search + location.hash);
}

addEventListener("hashchange", followAttempt);
addEventListener("load", followAttempt);
if (location.search) keepFilters(); // defined in site.js
