// Reloads the page when there is a newer build. A hidden tab waits without a connection, for browsers allow few.
const source = new URL(document.currentScript.src);
const address = new URL("build" + source.search, source);
let request = new AbortController();

async function follow(signal) {
  while (!signal.aborted) {
    try {
      const response = await fetch(address, { signal });
      if (response.ok && "?" + (await response.text()) !== source.search) return location.reload();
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

document.addEventListener("visibilitychange", followWhileVisible);
followWhileVisible();
