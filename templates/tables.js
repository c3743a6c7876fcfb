// Long tables can be sorted and filtered. Everything is readable without this.
for (const table of document.querySelectorAll("table.by-row, table.changes, table.counts")) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  if (rows.length <= 12) continue;

  const filter = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter by name" });
  filter.setAttribute("aria-label", "Filter the table by name");
  filter.oninput = () => {
    const wanted = filter.value.toLowerCase();
    for (const row of rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  };
  table.parentNode.before(filter);

  const headers = [...table.tHead.rows[0].cells];
  const scale = { k: 1e3, M: 1e6, B: 1e9, T: 1e12 };
  const number = (cell) => {
    const found = cell.textContent.replaceAll(",", "").replace("−", "-").match(/^[<>+]?(-?[\d.]+)([kMBT]?)/);
    return found ? found[1] * (scale[found[2]] ?? 1) : -Number.MAX_VALUE;
  };
  const names = new Intl.Collator("en", { numeric: true });
  for (const [column, header] of headers.entries()) {
    if (column && !header.matches(".n, .estimate")) continue;
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      const keyed = rows.map((row) => [column ? number(row.cells[column]) : row.cells[0].textContent, row]);
      keyed.sort(([a], [b]) => sign * (column ? a - b : names.compare(a, b)));
      for (const [, row] of keyed) body.append(row);
    };
  }
}
