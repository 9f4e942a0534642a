// Fills the explorer's pane with the chosen pattern in each group, and says what its figures are.
"use strict";

report.views.across_groups = (section, { result, selection }) => {
  const { json, part } = report.dom;
  const { options, patternComparison, patternTables } = report.groups;
  const facts = json(section, "facts");

  selection.onChoice(async (row) => {
    if (row === null) return;
    const sides = Object.values(result.sides).map((side) => side.labelsOf(row));
    part(section, "comparison").replaceChildren(...(await patternComparison(section, facts, row, sides)));
  });

  const foundIn = part(section, "found-in");
  foundIn.append(...options(facts.titles));
  foundIn.addEventListener("change", async ({ target: { value } }) => {
    const { found } = await patternTables(section);
    if (!value) return selection.clear("group");
    selection.narrow("group", (row) => found.at(row, Number(value)), `Found in ${facts.titles[value]}`);
  });
  selection.onChange(() => {
    if (!selection.active("group")) foundIn.value = "";
  });
  section.closest(".explorer").querySelector(".tabs").before(part(section, "pooled"));
};
