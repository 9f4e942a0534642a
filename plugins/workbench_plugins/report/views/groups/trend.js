// A rate over an ordered attribute: a line and a band for each lane, broken where a group lacks.
"use strict";
{
  const { html, svg } = report.dom;
  const { share, whole } = report.format;
  const MOST_LANES = 8; // As many as the theme has hues.
  const DASHES = ["none", "5 3", "1 3", "8 3 1 3"];
  const HEADROOM = 1.25; // The wide band of a small group is cut, so as not to flatten the rest.
  const MOST_DOTS = 60;
  const MOST_NAMED = 5;

  const laneStyle = (lane) => `color: var(--hue-${lane + 1}); stroke-dasharray: ${DASHES[lane % 4]}`;

  /** The lanes to draw, in their own order: all of them, or the largest. */
  function lanesOf({ trend: { lanes, cells }, totals }) {
    const sizes = lanes.map((_, lane) => cells.reduce((sum, row) => sum + (totals[row[lane]] ?? 0), 0));
    const largest = [...lanes.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, MOST_LANES);
    return largest.sort((a, b) => a - b);
  }

  /** Each step's place from 0 to 100. A break takes the room of a step. */
  function placesOf({ steps, breaks }) {
    const slots = steps.map((_, step) => step + breaks.filter((one) => one <= step).length);
    return slots.map((slot) => (slot / slots.at(-1)) * 100);
  }

  /** The stretches of one lane in which each step has a rate and follows the last. */
  function stretches(trend, lane, rates) {
    const places = placesOf(trend);
    const all = [[]];
    trend.cells.forEach((row, step) => {
      const [group, rate] = [row[lane], rates[row[lane]]];
      if (!rate || trend.breaks.includes(step)) all.push([]);
      if (rate) all.at(-1).push({ ...rate, group, x: places[step] });
    });
    return all.filter((points) => points.length);
  }

  function marks(points, top, { titles, trend }) {
    const at = (name) => (point) => `${point.x},${100 - (point[name] / top) * 100}`;
    const band = [...points.map(at("high")), ...points.map(at("low")).reverse()];
    const dot = (point) => {
      const figures = `${whole(point.count)} of ${whole(point.among)}, ${share(point.value)}`;
      const tip = svg("title", {}, `${titles[point.group]}: ${figures}`);
      return svg("path", { class: "dot", d: `M${at("value")(point)}h0` }, tip);
    };
    const alone = points.length === 1;
    return [
      svg("polygon", { class: alone ? "band alone" : "band", points: band.join(" ") }),
      svg("polyline", { class: "line", points: points.map(at("value")).join(" ") }),
      ...(alone || trend.steps.length <= MOST_DOTS ? points.map(dot) : []),
    ];
  }

  /** A round share that leaves room for every rate. */
  function topOf(points) {
    const most = (name) => points.reduce((top, point) => Math.max(top, point[name]), 0.001);
    const needed = Math.min(most("high"), most("value") * HEADROOM);
    const unit = 10 ** Math.floor(Math.log10(needed)) / 2;
    return Math.min(Math.ceil(needed / unit) * unit, 1);
  }

  /** The names of a few steps, spread evenly, on two lines so that they do not meet. */
  function axis(trend) {
    const [places, last] = [placesOf(trend), trend.steps.length - 1];
    const strides = Math.min(last, MOST_NAMED - 1);
    const steps = Array.from({ length: strides + 1 }, (_, tick) => Math.round((tick * last) / strides));
    const tick = (step) => html("bdi", { style: `--x: ${places[step]}%` }, trend.steps[step]);
    return html("div", { class: "trend-steps" }, ...steps.map(tick));
  }

  report.groups.trend = (facts, rates, what) => {
    const { trend } = facts;
    const lanes = lanesOf(facts).map((lane) => stretches(trend, lane, rates));
    const top = topOf(lanes.flat(2));
    const lines = lanes.map((lane, place) =>
      svg("g", { style: laneStyle(place) }, ...lane.flatMap((points) => marks(points, top, facts))),
    );
    const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img" };
    const scale = [`${Number((top * 100).toPrecision(3))}%`, "0"].map((text) => html("span", {}, text));
    return html(
      "div",
      { class: "trend" },
      html("div", { class: "trend-scale" }, ...scale),
      svg("svg", { ...box, "aria-label": `${what} by ${trend.along}` }, ...lines),
      axis(trend),
    );
  };

  report.groups.legend = (facts, opening) => {
    const { along, lanes, cells, breaks } = facts.trend;
    const drawn = lanesOf(facts);
    const key = (lane, place) => {
      const line = svg("path", { d: "M0,4h22", style: laneStyle(place) });
      return html("bdi", { class: "trend-key" }, svg("svg", { "aria-hidden": true }, line), lanes[lane]);
    };
    const words = [`${opening} by ${along}, with 95% bands.`];
    if (breaks.length || cells.flat().includes(null)) {
      words.push("A line breaks where a group is absent or too small.");
    }
    if (drawn.length < lanes.length) words.push(`The largest ${drawn.length} of ${lanes.length} lines.`);
    const keys = lanes.length > 1 ? drawn.map(key) : [];
    return html("p", { class: "muted trend-legend" }, ...keys, words.join(" "));
  };
}
