// A link to a static list may have a filter too. With JavaScript, show the outputs of those cases instead.

const names = new URLSearchParams(location.search);
if (["right", "list", "show"].some((name) => names.has(name))) location.replace(`../../cases/1/index.html${location.search}`);
