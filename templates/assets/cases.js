// A long case has pages of its own. If the URL names an attempt that is on one of those, go on to the next of them.

function followAttempt() {
  const target = decodeURIComponent(location.hash.slice(1));
  const [anchor, attempt] = target.split("~");
  const article = attempt && document.getElementById(anchor);
  const onward = article && (article.querySelector("[data-onward]") ?? document.querySelector("main > p > [data-onward]"));
  if (onward && !document.getElementById(target)?.closest(".output")) {
    location.replace(onward.pathname + location.search + location.hash);
  }
}

addEventListener("hashchange", followAttempt);
addEventListener("load", followAttempt);
if (location.search) keepFilters(); // defined in site.js
