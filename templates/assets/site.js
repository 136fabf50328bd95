// Search, filters and copy buttons. Every page can be read without this.

for (const finder of document.querySelectorAll("[data-finder]")) {
  const scope = finder.closest("section, main");
  const rows = [...scope.querySelectorAll("[data-row]")];
  const found = [...scope.querySelectorAll("[data-item]")];
  const items = found.length ? found : rows;
  const search = finder.querySelector("input");
  const buttons = [...finder.querySelectorAll("[data-filter]")];
  const count = finder.querySelector("output");

  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const tags = buttons.filter((button) => button.ariaPressed === "true").map((button) => button.dataset.filter);
    let shown = 0;
    items.forEach((item, index) => {
      const text = item.textContent.toLowerCase();
      const own = (item.dataset.item ?? item.dataset.row).split(" ");
      const matches = words.every((word) => text.includes(word)) && tags.every((tag) => own.includes(tag));
      item.hidden = !matches;
      if (rows[index]) rows[index].hidden = !matches;
      shown += matches;
    });
    count.textContent = shown === items.length ? "" : count.dataset.pattern.replace("#1", shown).replace("#2", items.length);
  };

  search.addEventListener("input", apply);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      button.ariaPressed = String(button.ariaPressed !== "true");
      apply();
    });
  }
  finder.hidden = false;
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
