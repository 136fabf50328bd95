// Sorting the table of models by a column. Without this, it stays in the order in which it was written.

for (const table of document.querySelectorAll("table.by-kit")) {
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  headings.forEach((heading, column) => {
    const button = heading.querySelector("button");
    const [usual, reversed] = column ? ["descending", "ascending"] : ["ascending", "descending"];
    button.hidden = false;
    button.addEventListener("click", () => {
      const order = heading.ariaSort === usual ? reversed : usual;
      const sign = order === "ascending" ? 1 : -1;
      const compare = ({ cells: ours }, { cells: theirs }) => {
        if (!column) return sign * ours[0].textContent.localeCompare(theirs[0].textContent, undefined, { numeric: true });
        const [first, second] = [ours[column].dataset.merit, theirs[column].dataset.merit];
        // A model with no ranked result comes last in either direction.
        return first && second ? sign * (first - second) : !first - !second;
      };
      for (const other of headings) other.ariaSort = other === heading ? order : null;
      body.append(...[...body.rows].sort(compare));
    });
  });
}
