// A link to the cases that a model won leads to this static list. With JavaScript, show those cases' outputs instead.

if (new URLSearchParams(location.search).has("right")) location.replace(`../../cases/1/index.html${location.search}`);
