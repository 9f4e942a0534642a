// One item or pattern in every group: a row a group, and a trend if the groups are ordered.
"use strict";
{
  const { html } = report.dom;
  const { share, whole } = report.format;
  const { legend, named, patternTables, rates, trend } = report.groups;
  const SIGNS = [null, ["▼", "lower"], ["▲", "higher"]];

  const remark = (text) => html("p", { class: "muted" }, text);
  const symbol = ([text, label], name) =>
    html("span", { class: name, role: "img", "aria-label": label, title: label }, text);

  function cell({ rates, signs, top }, group) {
    const rate = rates[group];
    if (!rate) return html("td", { class: "muted" }, "never applies");
    const style = `--low: ${rate.low / top}; --rate: ${rate.value / top}; --high: ${rate.high / top}`;
    const interval = `95% interval: ${share(rate.low)} to ${share(rate.high)}`;
    const sign = SIGNS[signs[group]];
    return html(
      "td",
      sign ? { class: "differs" } : {},
      html("b", {}, share(rate.value), ...(sign ? [symbol(sign, "sign")] : [])),
      html("small", {}, `${whole(rate.count)} of ${whole(rate.among)}`),
      html(
        "span",
        { class: "track", role: "img", "aria-label": interval, title: interval },
        html("span", { class: "interval", style }),
      ),
    );
  }

  function table({ titles, against }, measures, found) {
    const heading = (text) => html("th", { scope: "col" }, text);
    const line = (title, group) => {
      const name = html("th", { scope: "row" }, html("bdi", {}, title));
      if (found?.[group]) name.append(symbol(["✓", "found here"], "found"));
      if (group === against) name.append(html("small", {}, "the baseline"));
      return html("tr", {}, name, ...measures.map((measure) => cell(measure, group)));
    };
    const head = html("tr", {}, heading("Group"), ...measures.map(({ title }) => heading(title)));
    return html("table", { class: "by-group" }, html("thead", {}, head), html("tbody", {}, ...titles.map(line)));
  }

  function measure(title, counts, among, signs) {
    const all = rates(counts, among);
    return { title, rates: all, signs, top: Math.max(...all.map((rate) => rate?.high ?? 0)) };
  }

  /** Row `row` of `tables`, which are those of items or of patterns. */
  function comparison(facts, name, tables, row, conditional = false) {
    const title = html("h3", { class: "compared-name", dir: "auto" }, name);
    if (!tables || row < 0 || row >= tables.counts.rows) {
      return [title, remark("This report does not hold its counts by group. The csv reporter writes those of every pattern.")];
    }
    const of = (table) => tables[table]?.across(row);
    const measures = [measure(`Share of ${facts.noun}s`, of("counts"), facts.totals, of("share_signs"))];
    if (conditional) {
      measures.push(measure("Confidence", of("counts"), of("lhs_counts"), of("confidence_signs")));
    }
    const drawn = ({ title, rates }) =>
      html("figure", {}, html("figcaption", { class: "muted" }, title), trend(facts, rates, title));
    const notes = [
      `Lines are 95% Wilson intervals. ▲ ▼: higher or lower than ${facts.others}, beyond chance.`,
      tables.found ? "✓: found in that group, where it met the thresholds and filters." : "",
      conditional ? "Lift is left out: it falls where the right side is common, even if the rule holds as often." : "",
    ];
    return [
      title,
      ...(facts.trend ? [...measures.map(drawn), legend(facts, "Rates")] : []),
      table(facts, measures, of("found")),
      remark(notes.join(" ")),
    ];
  }

  report.groups.comparison = comparison;

  report.groups.patternComparison = async (section, facts, row, sides) => {
    const conditional = sides.length > 1 && sides[0].length > 0;
    return comparison(facts, named(...sides), await patternTables(section), row, conditional);
  };
}
