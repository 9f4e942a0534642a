// The surviving differences as a table, beside the chosen one, or any item, in every group.
"use strict";
{
  const { html, json, part } = report.dom;
  const { Items, Numbers, Texts } = report.columns;
  const { folded, share, whole } = report.format;
  const { comparison, named, options, patternComparison, tables } = report.groups;
  const KINDS = ["item", "together", "rule"];

  /** The differences in the shape that the table view draws. */
  function listOf(data, { titles, others }) {
    const [lhs, rhs] = ["lhs", "rhs"].map((name) => new Items(name, data.sides[name], data.labels));
    const sides = (row) => [lhs.labelsOf(row), rhs.labelsOf(row)];
    const kindOf = (row) => (lhs.idsOf(row).length ? 2 : Number(rhs.idsOf(row).length > 1));
    const each = (make) => data.group.map((_, row) => make(row));
    const ratios = (counts, among) => Float64Array.from(counts, (count, row) => count / among[row]);
    const [here, there] = [ratios(data.counts, data.among), ratios(data.other_counts, data.other_among)];
    const points = (value) => `${value > 0 ? "+" : "−"}${Math.abs(value).toFixed(1)}`;
    const columns = [
      new Texts("Group", each((row) => titles[data.group[row]])),
      new Texts("What differs", each((row) => named(...sides(row)))),
      new Numbers("Count", data.counts, whole),
      new Numbers("Of", data.among, whole),
      new Numbers("Rate", here, share),
      new Numbers(`In ${others}`, there, share),
      new Numbers("Gap, points", here.map((rate, row) => (rate - there[row]) * 100), points),
    ];
    const text = (row) => `${columns[1].text(row)} in ${columns[0].text(row)}`;
    return { kind: "differences", size: data.size, columns, sides, kindOf, text };
  }

  function offerFilters(section, list, selection, data, facts) {
    part(section, "search").addEventListener("input", ({ target }) => {
      const [groups, names] = list.columns;
      const words = folded(target.value).split(/\s+/).filter(Boolean);
      const tests = words.map((word) => [groups.holding(word), names.holding(word)]);
      selection.narrow("search", (row) => tests.every((either) => either.some((test) => test(row))));
    });
    const choice = (name, texts, placeOf) => {
      part(section, name).append(...options(texts));
      part(section, name).addEventListener("change", ({ target: { value } }) => {
        selection.narrow(name, (row) => !value || placeOf(row) === Number(value));
      });
    };
    choice("group", facts.titles, (row) => data.group[row]);
    choice("kind", KINDS, list.kindOf);
  }

  class Pane {
    /** Counts the requests, so that a slow one does not overwrite a later one. */
    turn = 0;

    constructor(section, data, facts) {
      Object.assign(this, { section, data, facts, input: part(section, "item") });
      const id = `${section.closest(".panel").id}-group-items`;
      const offer = () => {
        const choices = data.labels.map((value) => html("option", { value }));
        this.input.after(choices.reduce((list, one) => (list.append(one), list), html("datalist", { id })));
      };
      this.input.setAttribute("list", id);
      this.input.addEventListener("focus", offer, { once: true });
      this.input.addEventListener("change", () => this.showTyped(this.input.value.trim()));
    }

    async fill(content) {
      const turn = ++this.turn;
      const children = await content;
      if (turn === this.turn) part(this.section, "comparison").replaceChildren(...children);
    }

    showItem(label) {
      this.items ??= tables(this.data.items);
      const id = this.data.labels.indexOf(label);
      return this.fill(this.items.then((items) => comparison(this.facts, label, items, id)));
    }

    /** The item of that very name, or else the commonest whose name holds the text. */
    showTyped(text) {
      const { labels } = this.data;
      const near = () => labels.find((label) => folded(label).includes(folded(text)));
      const label = labels.includes(text) ? text : near();
      if (label !== undefined) return this.showItem(label);
      return this.fill([html("p", { class: "muted" }, `No item named “${text}” is common enough to compare.`)]);
    }

    showDifference(list, row) {
      const sides = list.sides(row);
      if (KINDS[list.kindOf(row)] === "item") return this.showItem(sides[1][0]);
      return this.fill(patternComparison(this.section, this.facts, this.data.rows[row], sides));
    }

    reveal() {
      part(this.section, "pane").scrollIntoView({ block: "nearest" });
    }
  }

  report.views.differences = (section) => {
    const [data, facts] = [json(section, "columns"), json(section, "facts")];
    if (!data.labels.length) return;
    const pane = new Pane(section, data, facts);
    section.addEventListener("item", async ({ detail }) => {
      await pane.showItem(detail);
      part(section, "pane").focus({ preventScroll: true });
      pane.reveal();
    });
    if (!data.size) return pane.showItem(data.labels[0]);

    const list = listOf(data, facts);
    const selection = new report.Selection(list);
    report.views.table(part(section, "list"), { result: list, selection, opens: true });
    offerFilters(section, list, selection, data, facts);
    selection.onChoice((row) => pane.showDifference(list, row).then(() => pane.reveal()));
    const firstItem = data.rows.findIndex((_, row) => KINDS[list.kindOf(row)] === "item");
    pane.showItem(firstItem < 0 ? data.labels[0] : list.sides(firstItem)[1][0]);
  };
}
