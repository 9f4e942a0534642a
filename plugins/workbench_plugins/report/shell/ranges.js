// A lowest and a highest value for each column of numbers. Shares are typed as percentages.
"use strict";
{
  const { html, part } = report.dom;
  const { share, typedNumber } = report.format;

  const unitOf = (column) => (column.format === share ? "%" : "");

  /** Rounded, since 0.7 / 100 falls just short of 0.007. */
  const inUnitsOf = (column, typed) =>
    unitOf(column) ? Number((typed / 100).toPrecision(15)) : typed;

  function describe(column, low, high) {
    const [from, to] = [low, high].map((value) => value + unitOf(column));
    if (high === Infinity) return `${column.title} ≥ ${from}`;
    if (low === -Infinity) return `${column.title} ≤ ${to}`;
    return `${column.title} ${from} to ${to}`;
  }

  report.Ranges = class {
    /** By the name of a test: what was typed for it. */
    typed = new Map();

    constructor(element, { result, selection }) {
      Object.assign(this, { selection, part: (name) => part(element, name) });
      this.columns = result.columns.filter((column) => column.type === "number");
      element.hidden = !this.columns.length;
      if (element.hidden) return;
      this.menu = this.part("measure");
      this.menu.append(...this.columns.map(({ title }) => html("option", {}, title)));
      this.menu.selectedIndex = Math.max(0, this.columns.indexOf(result.measures?.[result.leading]));
      this.menu.addEventListener("change", () => this.fill());
      this.inputs = [this.part("low"), this.part("high")];
      for (const input of this.inputs) input.addEventListener("input", () => this.apply());
      selection.watch(() => this.forgetCleared());
      this.fill();
    }

    get column() {
      return this.columns[this.menu.selectedIndex];
    }

    get name() {
      return `range ${this.menu.selectedIndex}`;
    }

    forgetCleared() {
      for (const name of this.typed.keys()) {
        if (this.selection.active(name)) continue;
        this.typed.delete(name);
        if (name === this.name) this.fill();
      }
    }

    /** An empty box shows the column's own extreme. */
    fill() {
      const { values, format } = this.column;
      const extremes = [
        values.reduce((least, value) => (value < least ? value : least), Infinity),
        values.reduce((most, value) => (value > most ? value : most), -Infinity),
      ];
      this.inputs.forEach((input, end) => {
        input.value = this.typed.get(this.name)?.[end] ?? "";
        input.placeholder = extremes[0] <= extremes[1] ? format(extremes[end]) : "";
      });
      this.read();
    }

    /** The two limits as typed, having flagged a box that holds no number. */
    read() {
      const limits = this.inputs.map((input, end) => {
        const text = input.value.trim();
        const limit = text ? typedNumber(text) : [-Infinity, Infinity][end];
        input.setAttribute("aria-invalid", Number.isNaN(limit));
        return limit;
      });
      this.part("problem").hidden = !limits.some(Number.isNaN);
      return limits;
    }

    apply() {
      const { column, name } = this;
      const limits = this.read();
      if (limits.some(Number.isNaN)) return;
      if (!limits.some(Number.isFinite)) return this.selection.clear(name);
      this.typed.set(name, this.inputs.map((input) => input.value));
      const [low, high] = limits.map((limit) => inUnitsOf(column, limit));
      const within = (row) => column.values[row] >= low && column.values[row] <= high;
      this.selection.narrow(name, within, describe(column, ...limits));
    }
  };
}
