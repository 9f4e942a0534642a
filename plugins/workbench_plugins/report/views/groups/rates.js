// Counts in each group, as `columns.py` packs them, and the rates that they give.
"use strict";
{
  const DEVIATIONS_TO_95 = 1.959963984540054;
  const ARRAYS = { 1: Uint8Array, 2: Uint16Array, 4: Uint32Array, 8: Float64Array };

  /** A share with Wilson's 95% interval, or null if there is nothing to take a share of. */
  function rate(count, among) {
    if (!among) return null;
    const [value, pull] = [count / among, DEVIATIONS_TO_95 ** 2 / among];
    const reach = Math.sqrt(pull * value * (1 - value) + pull ** 2 / 4);
    const [low, high] = [-reach, reach].map((side) => (value + pull / 2 + side) / (1 + pull));
    return { count, among, value, low: Math.max(low, 0), high: Math.min(high, 1) };
  }

  async function unpacked({ rows, width, text }) {
    const characters = atob(text);
    const bytes = new Uint8Array(characters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    const cells = new ARRAYS[width](await new Response(stream).arrayBuffer());
    const at = (row, group) => cells[group * rows + row];
    const across = (row) => Array.from({ length: cells.length / rows }, (_, group) => at(row, group));
    return { rows, at, across };
  }

  async function tables(packed) {
    const named = Object.entries(packed).map(async ([name, one]) => [name, await unpacked(one)]);
    return Object.fromEntries(await Promise.all(named));
  }

  const ofPanels = new Map();

  /** The patterns' tables, unpacked at first use. Null if the page was written without them. */
  function patternTables(section) {
    const holder = section.closest(".panel").querySelector('[data-view="across_groups"]');
    if (holder && !ofPanels.has(holder)) ofPanels.set(holder, tables(report.dom.json(holder, "cells")));
    return ofPanels.get(holder) ?? null;
  }

  report.groups = {
    rates: (counts, among) => counts.map((count, group) => rate(count, among[group])),
    tables,
    patternTables,
    /** `a + b → c`. */
    named: (...sides) => sides.filter((side) => side.length).map((side) => side.join(" + ")).join(" → "),
    options: (texts) => texts.map((text, value) => report.dom.html("option", { value }, text)),
  };
}
