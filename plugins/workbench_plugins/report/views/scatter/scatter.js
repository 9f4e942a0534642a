// The scatter plot, and the two-key plot (Unwin, Hofmann and Bernt), which is shaded by length.
"use strict";
{
  const { colour, html } = report.dom;
  const { counted } = report.format;
  const { Axis, Chart, Region, Scale, button, swatch, thinned, titlesOf } = report.charts;
  const HUES = 8;
  const SHADES = 16;

  function lengthMeasure({ sides, size }) {
    const lengths = new Float64Array(size);
    for (const { offsets } of Object.values(sides)) {
      for (let row = 0; row < size; row++) lengths[row] += offsets[row + 1] - offsets[row];
    }
    return new report.columns.Numbers(
      "Length",
      lengths,
      report.format.whole,
      "The number of items.",
    );
  }

  // Points are drawn in layers of one colour, which plotly does much faster than point by point.

  /** Layers by value, with the highest on top. */
  function shading(measure, rows) {
    const scale = Scale.of(measure, rows);
    const { low, high } = scale;
    const { values } = measure;
    return {
      layer: (row) =>
        Number.isNaN(values[row]) ? -1 : Math.round(scale.share(values[row]) * SHADES),
      fill: (layer) => scale.shade(layer < 0 ? NaN : low + ((high - low) * layer) / SHADES),
      key: () => scale.shadeKey(),
    };
  }

  /** Layers by length, with the shortest on top. A length keeps its hue under any filter. */
  function twoKey({ values }, shortest) {
    const fill = (layer) => colour(`--hue-${1 - layer}`);
    const entry = (layer) => [
      swatch("dot", 10, 10, fill(layer)),
      html("span", {}, `${shortest - layer}${1 - layer === HUES ? " or more" : ""}`),
    ];
    return {
      layer: (row) => Math.max(shortest - values[row], 1 - HUES),
      fill,
      key: (layers) =>
        html("span", {}, html("b", {}, "Items"), ...layers.toReversed().flatMap(entry)),
    };
  }

  class Scatter extends Chart {
    zoomed = false;

    constructor(section, branch) {
      super(section, branch);
      const { result, selection } = branch;
      this.choices = { ...result.measures, length: lengthMeasure(result) };
      this.shortest = this.choices.length.values.reduce((least, length) => Math.min(least, length));
      const titles = titlesOf(this.choices);
      const [x, y, shade] = result.sides.lhs
        ? ["support", "confidence", result.leading]
        : ["length", "support", "length"];
      this.x = this.menu("Across", titles, x, () => this.changeAxes());
      this.y = this.menu("Up", titles, y, () => this.changeAxes());
      this.shade = this.menu("Shade", { ...titles, length: "Length (two-key plot)" }, shade);
      this.region = new Region(this.part("actions"), selection);
      this.zoom = button("", () => {
        this.zoomed = !this.zoomed;
        this.draw();
      });
      this.on("plotly_selected", (event) => event?.range && this.dragged(event.range));
      this.measureRegion();
      this.start();
    }

    get placing() {
      return [this.x, this.y].map(({ value }) => this.choices[value]);
    }

    measureRegion() {
      this.region.measure(this.placing);
      this.part("actions").append(this.zoom);
    }

    changeAxes() {
      this.measureRegion();
      if (this.region.active) this.region.clear();
      else this.draw();
    }

    dragged(range) {
      const ends = this.axes.map((axis, place) => {
        const [from, to] = axis.limits(range[axis.letter]);
        // A zoomed plot ends at the region, whose limits must then hold.
        const [least, most] = this.zoomed ? this.region.ends[place] : [from, to];
        return [Math.max(from, least), Math.min(to, most)];
      });
      // Plotly finishes its drag before we draw over it.
      setTimeout(() => {
        this.region.set(ends);
        if (!this.region.active) this.draw();
      });
    }

    followRegion() {
      const { active } = this.region;
      this.region.follow();
      this.zoomed &&= active;
      this.zoom.hidden = !active;
      this.zoom.textContent = this.zoomed ? "Zoom out" : "Zoom to region";
      if (active !== this.hadRegion) this.listing.unfold(active);
      this.hadRegion = active;
    }

    draw() {
      this.followRegion();
      const all = this.zoomed ? this.selection.rows : this.region.surroundings;
      if (!all.length) return this.plotNothing();
      const [x, y] = this.placing;
      const shade = this.choices[this.shade.value];
      const rows = all.filter(
        (row) => !Number.isNaN(x.values[row]) && !Number.isNaN(y.values[row]),
      );
      this.measures = [x, y, shade];
      this.axes = [new Axis("x", x, rows), new Axis("y", y, rows)];
      const drawn = thinned(rows, this.axes, shade.values);
      const paint =
        shade === this.choices.length ? twoKey(shade, this.shortest) : shading(shade, rows);
      const layers = Map.groupBy(drawn, paint.layer);
      const order = [...layers.keys()].sort((first, second) => first - second);
      const size = drawn.length > 300 ? 7 : 11;
      this.plot({
        traces: order.map((layer) => this.points(layers.get(layer), paint.fill(layer), size)),
        layout: this.layout(),
        keys: [paint.key(order)],
        caption: this.caption(drawn.length, rows.length, all.length),
      });
      this.listing.show(
        this.selection.rows,
        this.region.active ? "in the region" : "as a list",
        this.measures,
      );
    }

    points(rows, fill, size) {
      const [x, y] = this.axes.map((axis) => rows.map((row) => axis.place(row)));
      const inside = () => [...rows.keys()].filter((point) => this.selection.has(rows[point]));
      return {
        type: "scatter",
        mode: "markers",
        x,
        y,
        customdata: rows,
        marker: { color: fill, size, line: { color: colour("--edge"), width: 0.5 } },
        selectedpoints: this.region.active ? inside() : null,
      };
    }

    layout() {
      const [xaxis, yaxis] = this.axes.map((axis) => axis.layout());
      const shapes = this.axes.flatMap((axis) => axis.infinityLines());
      if (this.region.active && !this.zoomed) {
        const [[x0, x1], [y0, y1]] = this.axes.map((axis, place) =>
          axis.span(this.region.ends[place]),
        );
        shapes.push({
          type: "rect",
          x0,
          x1,
          y0,
          y1,
          line: { color: colour("--accent"), width: 1.5 },
        });
      }
      return {
        height: Math.min(460, Math.max(320, this.width)),
        margin: { l: 60, r: 10, t: 8, b: 44 },
        xaxis: { ...xaxis, tickangle: 0, nticks: Math.round(this.width / 80) },
        yaxis,
        shapes,
        dragmode: "select",
        selectdirection: "d",
        selections: [],
      };
    }

    caption(drawn, placed, all) {
      const thinning =
        ": where points crowd, the highest in shade stands for the rest. A region selects among all.";
      const undefinedOnes = counted(all - placed, this.result.kind);
      return [
        this.showing(drawn, all) + (drawn < placed ? thinning : "."),
        placed < all && `Left out, as undefined on an axis: ${undefinedOnes}.`,
        this.axes.some((axis) => axis.above || axis.below) &&
          "Infinite values stand on the dotted line.",
      ]
        .filter(Boolean)
        .join(" ");
    }
  }

  report.views.scatter = (section, branch) => new Scatter(section, branch);
}
