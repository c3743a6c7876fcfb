// Long tables can be searched and sorted. Everything is readable without this.
{
  const FIRST_ROWS = 30, MORE_ROWS = 1000;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\u200b]/gu, "").replace(/[\s_]+/g, " ").trim().toLowerCase();
  const collator = new Intl.Collator("en", { numeric: true });
  const scale = { k: 1e3, M: 1e6, B: 1e9, T: 1e12 };
  // A selector on each of 20,000 rows takes Chromium many seconds.
  const nameIn = ({ firstElementChild: cell }) => (cell.firstChild?.localName === "bdi" ? cell.firstChild : cell).textContent;
  const numberIn = (cell) => {
    const found = cell.textContent.replaceAll(",", "").replaceAll("−", "-").match(/^[<>+]?(-?[\d.]+(?:e[-+]?\d+)?)([kMBT]?)/);
    return found ? found[1] * (scale[found[2]] ?? 1) : NaN;
  };

  for (const table of document.querySelectorAll("table.by-row, table.changes, table.sparse")) {
    const rows = [...table.tBodies[0].querySelectorAll("tr")], body = make("tbody");
    if (rows.length <= 12) continue;
    const first = rows.length > 2 * FIRST_ROWS ? FIRST_ROWS : rows.length;
    const names = new Map(rows.map((row) => [row, plain(nameIn(row))]));
    const printed = table.closest("details") ? [] : rows.filter((row) => !row.matches(".rest"));
    // Taking rows out of the page one by one takes quadratic time.
    table.tBodies[0].replaceWith(body);
    let order = rows, shown = [], limit = first;

    const search = make("input", { type: "search", placeholder: "Search by name", autocomplete: "off", ariaLabel: "Search the table by name" });
    const status = make("span", { role: "status", className: "hint" });
    const more = make("button", { className: "more visual" });
    const tools = make("div", { className: "search visual" });
    tools.append(search, status);
    table.parentNode.before(tools);
    table.parentNode.after(more);

    // Rows that print are hidden by a class that only screens obey, so a search never changes a
    // print. The others leave the page, which keeps it quick.
    const show = () => {
      const wanted = plain(search.value), count = (number) => number.toLocaleString("en");
      const found = order.filter((row) => names.get(row).includes(wanted));
      const exact = new Set(order === rows ? found.filter((row) => names.get(row) === wanted) : []);
      for (const row of shown) row.classList.remove("shown");
      shown = [...exact, ...found.filter((row) => !exact.has(row))].slice(0, limit);
      for (const row of shown) row.classList.add("shown");
      body.replaceChildren(...new Set([...shown, ...printed]));
      const left = found.length - shown.length;
      status.textContent = !found.length ? `No match for “${search.value.trim()}”.`
        : shown.length < rows.length ? `Showing ${count(shown.length)} of ${count(left ? found.length : rows.length)}.` : "";
      more.hidden = !left;
      more.textContent = left > MORE_ROWS ? `Show ${count(MORE_ROWS)} more` : `Show the other ${count(left)}`;
      table.dispatchEvent(new Event("rowschange", { bubbles: true }));
    };
    search.oninput = () => { limit = first; show(); };
    more.onclick = () => { limit += MORE_ROWS; show(); };
    addEventListener("beforeprint", () => body.prepend(...printed));
    addEventListener("afterprint", show);
    addEventListener("pageshow", show);

    const headers = [...table.tHead.rows[0].cells];
    for (const [column, header] of headers.entries()) {
      if (column && !header.matches(".n, .estimate")) continue;
      const button = make("button");
      button.append(...header.childNodes);
      header.append(button);
      button.onclick = () => {
        const sign = header.ariaSort === "ascending" ? -1 : 1;
        for (const other of headers) other.ariaSort = null;
        header.ariaSort = sign > 0 ? "ascending" : "descending";
        const keyed = rows.map((row) => [column ? numberIn(row.cells[column]) : names.get(row), row]);
        keyed.sort(([a], [b]) => (column ? isNaN(a) - isNaN(b) || sign * (a - b) : sign * collator.compare(a, b)));
        order = keyed.map(([, row]) => row);
        show();
      };
    }
    table.classList.add("searchable");
    show();
  }
}
