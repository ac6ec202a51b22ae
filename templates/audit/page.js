const byText = new Intl.Collator("en", { numeric: true }).compare;
const key = (cell) => cell.dataset.key ?? cell.textContent.trim();

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = direction === 1 ? "ascending" : "descending";
  const column = heading.cellIndex;
  const rows = [...table.tBodies[0].rows];
  rows.sort((a, b) => direction * byText(key(a.cells[column]), key(b.cells[column])));
  table.tBodies[0].append(...rows);
}

function filter(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  for (const row of document.querySelectorAll(".sortable tbody tr")) {
    const text = row.textContent.toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
  const repos = [...document.querySelectorAll("#repos tbody tr")];
  const shown = repos.filter((row) => !row.hidden).length;
  document.getElementById("count").value = words.length ? `${shown} of ${repos.length} shown` : "";
}

for (const heading of document.querySelectorAll(".sortable thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
document.getElementById("filter").addEventListener("input", (event) => filter(event.target.value));
