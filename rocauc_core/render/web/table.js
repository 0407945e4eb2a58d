// Sorting a table by a click on a header, and the table that a slider repaints.

function sortRows(table) {
  const header = table.querySelector("th[aria-sort]");
  if (!header) return;
  const sign = header.getAttribute("aria-sort") === "ascending" ? 1 : -1;
  const text = (row) => row.cells[header.cellIndex].textContent;
  const number = (row) => parseFloat(text(row).replaceAll(",", ""));
  const byNumber = (a, b) => isNaN(number(a)) - isNaN(number(b)) || sign * (number(a) - number(b)); // dashes go last
  const byText = (a, b) => sign * text(a).localeCompare(text(b), undefined, { numeric: true });
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort(header.matches(".number") ? byNumber : byText));
}

// One listener for the page, since Streamlit draws its tables anew.
window.rocaucSorting ??= [
  document.addEventListener("click", ({ target }) => {
    const header = target.closest?.(".rocauc-sort")?.closest("th");
    if (!header) return;
    const order = header.getAttribute("aria-sort") === "ascending" ? "descending" : "ascending";
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", order);
    sortRows(header.closest("table"));
  }),
];

// `view` makes the terms and the fields. The order chosen in the table before it stays.
function liveTable({ title, corner, rows, columns, scroll_hint }, view, before) {
  const header = (content, kind) =>
    Object.assign(element("th", kind, "", element("button", "rocauc-sort", "", content)), { scope: "col" });
  const headers = [header(corner), ...columns.map((column) => header(view.term(column), "number"))];
  const sorted = before?.querySelector("th[aria-sort]");
  if (sorted) headers[sorted.cellIndex].setAttribute("aria-sort", sorted.getAttribute("aria-sort"));
  const cell = (column, row) =>
    element("td", "number", "", view.field("div", { field: column.field.replace("_text", `.${row}_text`) }));
  const line = (name, row) => element("tr", "", "", element("td", "", name), ...columns.map((each) => cell(each, row)));
  const head = element("thead", "", "", element("tr", "", "", ...headers));
  const table = element("table", "", "", element("caption", "", title), head, element("tbody", "", "", ...rows.map(line)));
  const hint = Object.assign(element("p", "rocauc-more wide", `${scroll_hint} →`), { ariaHidden: "true" });
  return Object.assign(element("div", "rocauc-table live", "", hint, table), { tabIndex: 0 });
}
