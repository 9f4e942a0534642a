// The selected rows as a table: paged, sorted by any column, and saved as CSV.
"use strict";
{
  const { chips, html, part } = report.dom;
  const { counted, whole } = report.format;
  const PAGE_ROWS = 15;

  function cell(column, row) {
    const content = column.type === "items" ? chips(column.labelsOf(row)) : [column.text(row)];
    return html("td", { class: column.type }, ...content);
  }

  function explanation({ title, meaning }) {
    return html("div", {}, html("dt", {}, title), html("dd", {}, meaning));
  }

  class Table {
    /** `{ column, sign, rows }`, with every row, so that a filter need not sort again. */
    order = null;
    start = 0;

    constructor(section, { result, selection, opens }) {
      Object.assign(this, { result, selection, part: (name) => part(section, name) });
      const { columns, kind } = result;
      this.headers = new Map(columns.map((column) => [column, this.header(column)]));
      this.part("head").append(...this.headers.values());
      this.part("meanings").append(...columns.filter((one) => one.meaning).map(explanation));
      this.part("previous").addEventListener("click", () => this.turn(-PAGE_ROWS));
      this.part("next").addEventListener("click", () => this.turn(PAGE_ROWS));
      this.part("download").addEventListener("click", () => {
        report.downloadCsv(`${kind}.csv`, columns, this.rows);
      });
      this.opens = opens ?? Boolean(section.closest(".explorer").querySelector("aside"));
      if (this.opens) this.offerDetail();
      if (result.sortedBy) this.sortBy(result.sortedBy);
      // A change of width or colour keeps the reader's page.
      selection.watch(() => this.selected === selection.rows || this.arrange());
    }

    offerDetail() {
      this.part("head").append(html("th", { scope: "col", class: "open", "aria-label": "Detail" }));
      this.part("hint").append(" A row opens its detail.");
      this.selection.onChoice(() => this.annotate());
      this.result.review?.onChange(() => this.annotate());
    }

    header(column) {
      const button = html("button", { type: "button", title: column.meaning ?? "" }, column.title);
      button.addEventListener("click", () => this.sortBy(column));
      return html("th", { scope: "col", class: column.type }, button);
    }

    /** Numbers start from the highest, and text from A. A second click reverses. */
    sortBy(column) {
      const usual = column.type === "number" ? -1 : 1;
      const sign = this.order?.column === column ? -this.order.sign : usual;
      const rows = Array.from(Array(this.result.size).keys());
      this.order = { column, sign, rows: rows.sort((a, b) => sign * column.compare(a, b)) };
      for (const header of this.headers.values()) header.removeAttribute("aria-sort");
      this.headers.get(column).setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      this.arrange();
    }

    arrange() {
      this.selected = this.selection.rows;
      this.rows = this.order?.rows.filter((row) => this.selection.has(row)) ?? this.selected;
      this.start = 0;
      this.draw();
    }

    canTurn(rows) {
      return this.start + rows >= 0 && this.start + rows < this.rows.length;
    }

    turn(rows) {
      if (!this.canTurn(rows)) return;
      this.start += rows;
      this.draw();
    }

    draw() {
      const page = this.rows.slice(this.start, this.start + PAGE_ROWS);
      this.lines = new Map(Array.from(page, (row) => [row, this.line(row)]));
      this.part("body").replaceChildren(...this.lines.values());
      if (this.opens) this.annotate();
      this.part("status").textContent = this.status(page.length);
      this.part("pager").hidden = this.result.size <= PAGE_ROWS;
      // Not `disabled`, which would drop the keyboard's focus on the last page.
      this.part("previous").setAttribute("aria-disabled", !this.canTurn(-PAGE_ROWS));
      this.part("next").setAttribute("aria-disabled", !this.canTurn(PAGE_ROWS));
    }

    line(row) {
      const line = html("tr", {}, ...this.result.columns.map((column) => cell(column, row)));
      if (!this.opens) return line;
      const name = `Detail of ${this.result.text?.(row) ?? `row ${row + 1}`}`;
      const button = html("button", { type: "button", "aria-label": name }, "›");
      line.append(html("td", { class: "open" }, html("span"), button));
      line.addEventListener("click", ({ target }) => {
        // A drag across a label is for copying it.
        if (target !== button && !getSelection().isCollapsed) return;
        button.focus({ preventScroll: true });
        this.selection.choose(row);
      });
      return line;
    }

    /** Shows which row is chosen, and the reader's marks. */
    annotate() {
      for (const [row, line] of this.lines) {
        line.setAttribute("aria-current", row === this.selection.chosen);
        line.querySelector(".open span").replaceChildren(...(this.result.review?.badges(row) ?? []));
      }
    }

    status(shown) {
      const { kind, size } = this.result;
      const all = counted(size, kind);
      if (!shown) return `No match among ${all}`;
      const range = `Showing ${whole(this.start + 1)}–${whole(this.start + shown)}`;
      if (this.rows.length === size) return `${range} of ${all}`;
      return `${range} of ${whole(this.rows.length)} matching, among ${all}`;
    }
  }

  report.views.table = (section, branch) => new Table(section, branch);
}
