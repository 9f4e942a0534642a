// Rules or itemsets, from their item ids and counts.
"use strict";
{
  const { Items, Numbers } = report.columns;
  const { decimal, heading, share, worth } = report.format;

  const SIDE_TITLES = { lhs: "If (left side)", rhs: "Then (right side)", items: "Items" };
  const FORMATS = { support: share, confidence: share, lift: decimal };

  /** The same divisions as in Python, so that the page and the other outputs agree. */
  function formulas({ total, scale, counts: { counts, lhs_counts, rhs_counts } }) {
    return {
      count: (row) => counts[row] / scale,
      support: (row) => counts[row] / total,
      confidence: (row) => counts[row] / lhs_counts[row],
      lift: (row) => (counts[row] * total) / (lhs_counts[row] * rhs_counts[row]),
    };
  }

  function measure(name, data) {
    const sent = data.measures[name];
    const values = sent
      ? Float64Array.from(sent, Number)
      : Float64Array.from(Array(data.size).keys()).map(formulas(data)[name]);
    const format = name === data.valuedBy ? worth : FORMATS[name.replace("holdout_", "")];
    return new Numbers(heading(name), values, format, data.meanings[name]);
  }

  const byName = (names, make) => Object.fromEntries(names.map((name) => [name, make(name)]));

  report.shapes.patterns = class {
    constructor(data) {
      const { kind, size, found, labels, total, scale, counts, distinct, valuedBy } = data;
      Object.assign(this, { kind, size, found, labels, total, scale, counts, distinct, valuedBy });
      this.sides = byName(
        Object.keys(data.sides),
        (name) => new Items(SIDE_TITLES[name] ?? heading(name), data.sides[name], labels),
      );
      this.measures = byName(Object.keys(data.meanings), (name) => measure(name, data));
      /** The column that the rows come sorted by, if it is not the usual order. */
      this.sortedBy = this.measures[data.sortedBy];
      /** The name of the measure that controls start on. */
      this.leading = valuedBy ?? "lift";
      this.columns = [...Object.values(this.sides), ...Object.values(this.measures)];
    }

    /** `a, b → c`. */
    text(row) {
      return Object.values(this.sides).map((side) => side.text(row) || "anything").join(" → ");
    }

    /** A test of whether a row holds an item on the side of this name, or else on any side. */
    holdingItem(id, name) {
      const sides = name ? [this.sides[name]] : Object.values(this.sides);
      const marked = this.labels.map((_, other) => other === id);
      const tests = sides.map((side) => side.holdingAny(marked));
      return (row) => tests.some((test) => test(row));
    }
  };
}
