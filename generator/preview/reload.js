// Reloads the page when there is a newer build. A hidden tab waits without a connection, for browsers allow few.
const source = new URL(document.currentScript.src);
const address = new URL("build" + source.search, source);
const isMessage = "message" in document.currentScript.dataset; // an error is shown in place of the page
const scrollKey = "scroll " + location.pathname;
let request = new AbortController();

// An error's page is short, so the browser alone would forget how far the real page was scrolled.
function reload() {
  if (!isMessage) sessionStorage.setItem(scrollKey, scrollY);
  location.reload();
}

function restoreScroll() {
  const top = sessionStorage.getItem(scrollKey);
  if (isMessage || top === null) return;
  sessionStorage.removeItem(scrollKey);
  scrollTo({ top: Number(top), behavior: "instant" });
}

async function follow(signal) {
  while (!signal.aborted) {
    try {
      const response = await fetch(address, { signal });
      if (response.ok && "?" + (await response.text()) !== source.search) return reload();
      if (response.ok) continue;
    } catch {
      // The server has stopped, and may be started again.
    }
    await new Promise((resume) => setTimeout(resume, 1000));
  }
}

function followWhileVisible() {
  request.abort();
  request = new AbortController();
  if (!document.hidden) follow(request.signal);
}

addEventListener("pageshow", () => setTimeout(restoreScroll));
document.addEventListener("visibilitychange", followWhileVisible);
followWhileVisible();
