"use strict";

/** The cards are in the page already. This draws the trends, and makes each line open its rates. */
report.views.groups = (section, { selection }) => {
  const { json, part } = report.dom;
  const { legend, rates, trend } = report.groups;

  const trends = part(section, "trends");
  if (trends) {
    const [facts, figures] = [json(section, "facts"), trends.querySelectorAll("figure")];
    json(section, "trend-rates").forEach(({ counts, among }, place) => {
      figures[place].append(trend(facts, rates(counts, among), figures[place].textContent.trim()));
    });
    trends.append(legend(facts, "The rates that vary most surely,"));
    trends.hidden = false;
  }

  function enable(selector, open) {
    for (const button of section.querySelectorAll(selector)) {
      button.disabled = part(section, "hint").hidden = false;
      button.addEventListener("click", () => open(button.dataset));
    }
  }

  const panel = section.closest(".panel");
  if (panel.querySelector(".explorer aside")) {
    enable("[data-row]", ({ row }) => selection.choose(Number(row)));
  }
  const items = panel.querySelector('[data-view="differences"]');
  if (items) {
    enable("[data-item]", ({ item }) => items.dispatchEvent(new CustomEvent("item", { detail: item })));
  }
};
