// Draws each canvas that has a data-chart attribute. document/chart.hpp describes that data.
"use strict";

const pageStyle = getComputedStyle(document.documentElement);
const cssValue = (name) => pageStyle.getPropertyValue(name).trim();
const SHAPES = ["circle", "triangle", "rect", "rectRot", "circle", "rect", "circle", "circle"];
const HOLLOW_INKS = [4, 5, 7];
const MANY_DOTS = 60;
const FONT_SIZE = { screen: 11, print: 9 };

Chart.defaults.font.family = pageStyle.fontFamily;
Chart.defaults.font.size = FONT_SIZE.screen;
Chart.defaults.color = cssValue("--muted");

// The look of a series, in the terms of a Chart.js dataset.
function styleOf({ mark, ink, points }) {
  const colour = cssValue(`--ink-${ink}`);
  const crowded = points.length > MANY_DOTS;
  const line = { showLine: true, borderColor: colour, borderWidth: 2, pointRadius: 0, pointHitRadius: 0 };
  const dots = (radius) => ({
    pointStyle: SHAPES[ink],
    pointRadius: SHAPES[ink] === "circle" ? radius : 1.15 * radius,
    pointHitRadius: 3,
    pointBorderColor: colour,
    pointBorderWidth: crowded ? 1 : 1.5,
    pointBackgroundColor: HOLLOW_INKS.includes(ink) ? "#ffffff" : colour + (crowded ? "99" : ""),
  });
  return {
    line,
    markedLine: { ...line, ...dots(2.5) },
    dots: { ...dots(crowded ? 2 : 4), clip: 8 },
    namedDots: dots(4.5),
    guide: { ...line, borderWidth: 1.2, borderDash: [5, 4] },
    band: { ...line, borderWidth: 0, backgroundColor: colour + "30" },
    ranges: { ...line, borderWidth: 3, borderColor: colour + "80" },
    histogram: { ...line, borderWidth: 0, backgroundColor: colour + "b0", fill: "origin", yAxisID: "below" },
  }[mark];
}

function datasetsOf(series) {
  const toData = (points) => points.map(([x, y, label]) => ({ x, y, label }));
  const dataset = { yAxisID: "y", ...styleOf(series), mark: series.mark, data: toData(series.points) };
  const upper = toData(series.upper);
  if (series.mark === "band") return [dataset, { ...dataset, data: upper, fill: "-1" }];
  if (series.mark === "ranges") {
    dataset.data = dataset.data.flatMap((from, i) => [from, upper[i], { x: from.x, y: NaN }]);
  }
  return [dataset];
}

// Leaves out the middle of a text until it fits.
function fitted(context, text, width) {
  const letters = [...text];
  let shown = text;
  for (let kept = letters.length >> 1; kept > 1 && context.measureText(shown).width > width; kept--) {
    shown = `${letters.slice(0, kept).join("")}…${letters.slice(1 - kept).join("")}`;
  }
  return shown;
}

function scaleOf(axis) {
  const scale = {
    type: "linear",
    min: axis.min,
    max: axis.max,
    grace: axis.min === undefined ? "6%" : 0,
    title: { display: true, text: axis.title, color: cssValue("--text") },
    grid: { color: "#eceff2", borderColor: "#b6bdc6", tickLength: 5 },
    ticks: { maxRotation: 0, maxTicksLimit: 8, padding: 3, includeBounds: false },
  };
  if (axis.percent) scale.ticks.callback = (value) => `${+(100 * value).toPrecision(6)}%`;
  if (!axis.ticks) return scale;

  const labels = new Map(axis.ticks);
  scale.afterBuildTicks = (built) => (built.ticks = axis.ticks.map(([value]) => ({ value })));
  scale.ticks = { maxRotation: 0, padding: 3, autoSkip: !axis.ofNames, autoSkipPadding: 4 };
  if (axis.ofNames) scale.ticks.color = cssValue("--text");
  scale.ticks.callback = function (value) {
    this.ctx.font = Chart.helpers.toFont(Chart.defaults.font).string;
    const room = 0.38 * this.chart.width;
    const inOneLine = (label) => label.replace("\n", " ");
    if (axis.ticks.every(([, label]) => this.ctx.measureText(inOneLine(label)).width <= room)) {
      return inOneLine(labels.get(value));
    }
    return labels.get(value).split("\n").map((line) => fitted(this.ctx, line, room));
  };
  return scale;
}

function scalesOf({ x, y, below }) {
  if (!below) return { x: scaleOf(x), y: scaleOf(y) };
  // Chart.js would share the room for tick labels among the three, as if they stood side by side.
  const afterFit = (scale) => (scale.width = 20 + 4 * Chart.defaults.font.size);
  const stacked = (scale, stackWeight) => ({ ...scale, position: "left", stack: "panels", stackWeight, afterFit });
  const gap = { type: "linear", ticks: { display: false }, grid: { display: false, drawBorder: false } };
  // Chart.js stacks upwards, in this order.
  return { x: scaleOf(x), below: stacked(scaleOf(below), 4), gap: stacked(gap, 1.5), y: stacked(scaleOf(y), 17) };
}

// Chart.js would let a curve run on into the panel below its own.
const clipToOwnPanel = {
  beforeDatasetDraw({ ctx, width }, { meta: { yScale } }) {
    Chart.helpers.clipArea(ctx, { left: 0, right: width, top: yScale.top - 5, bottom: yScale.bottom + 5 });
  },
  afterDatasetDraw: ({ ctx }) => Chart.helpers.unclipArea(ctx),
};

// Writes each name in the nearest place that is inside the chart and covers no other name or dot.
const nameTheDots = {
  afterDatasetsDraw(chart) {
    const { ctx, chartArea: area } = chart;
    const dots = chart.data.datasets.flatMap(({ mark, data }, i) =>
      mark === "namedDots" ? chart.getDatasetMeta(i).data.map(({ x, y }, j) => ({ x, y, name: data[j].label })) : [],
    );
    const taken = dots.map(({ x, y }) => ({ x: x - 5, y, width: 10 }));
    const isInside = ({ x, y, width }) =>
      x > area.left && x + width < area.right && y > area.top + 6 && y < area.bottom - 6;
    const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 12;
    ctx.save();
    Object.assign(ctx, { textAlign: "left", textBaseline: "middle", fillStyle: cssValue("--text") });
    Object.assign(ctx, { font: Chart.helpers.toFont(Chart.defaults.font).string, strokeStyle: cssValue("--ink-7") });
    for (const dot of dots) {
      const name = fitted(ctx, dot.name, 0.45 * area.width);
      const { width } = ctx.measureText(name);
      const place = [0, -13, 13, -26, 26, -39, 39, -52, 52, -65, 65]
        .flatMap((rise) => [dot.x + 10, dot.x - 10 - width].map((x) => ({ x, y: dot.y + rise, width })))
        .find((box) => isInside(box) && !taken.some((other) => overlap(box, other)));
      if (!place) continue; // It still shows on hover.
      taken.push(place);
      ctx.clearRect(place.x - 1, place.y - 6, width + 2, 12);
      ctx.fillText(name, place.x, place.y);
      if (place.y === dot.y) continue;
      ctx.beginPath();
      ctx.moveTo(dot.x, dot.y);
      ctx.lineTo(dot.x + (place.x > dot.x ? 8 : -8), place.y);
      ctx.stroke();
    }
    ctx.restore();
  },
};

function draw(canvas, spec) {
  new Chart(canvas, {
    type: "scatter",
    data: { datasets: spec.series.flatMap(datasetsOf) },
    plugins: [clipToOwnPanel, nameTheDots],
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: Math.max(2, window.devicePixelRatio), // Sharp on paper too.
      layout: { padding: { top: 4, right: 6 } },
      scales: scalesOf(spec),
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          filter: ({ raw }) => raw.label !== undefined,
          callbacks: { label: ({ raw }) => raw.label },
        },
      },
    },
  });
}

// A legend in HTML wraps on a narrow screen, and serves all of a figure's charts.
function legendItem(series) {
  const style = styleOf(series);
  const swatch = Object.assign(document.createElement("canvas"), { width: 84, height: 42 });
  const context = swatch.getContext("2d");
  context.scale(3, 3);
  if (style.backgroundColor) {
    context.fillStyle = style.backgroundColor;
    context.fillRect(0, 1, 28, 12);
  } else if (style.showLine) {
    Object.assign(context, { strokeStyle: style.borderColor, lineWidth: style.borderWidth });
    context.setLineDash(style.borderDash ?? []);
    context.stroke(new Path2D("M0 7H28"));
  }
  if (style.pointRadius > 0) {
    Object.assign(context, { strokeStyle: style.pointBorderColor, fillStyle: style.pointBackgroundColor, lineWidth: 1.5 });
    Chart.helpers.drawPoint(context, { pointStyle: style.pointStyle, radius: 4, borderWidth: 1.5 }, 14, 7);
  }
  const item = document.createElement("li");
  item.append(swatch, series.label);
  return item;
}

for (const figure of document.querySelectorAll("figure")) {
  const labelled = new Map();
  for (const canvas of figure.querySelectorAll("canvas[data-chart]")) {
    const spec = JSON.parse(canvas.dataset.chart);
    draw(canvas, spec);
    for (const series of spec.series) {
      if (series.label) labelled.set(`${series.ink} ${series.mark} ${series.label}`, series);
    }
  }
  figure.querySelector(".legend").append(...[...labelled.values()].map(legendItem));
}

matchMedia("print").addEventListener("change", ({ matches }) => {
  Chart.defaults.font.size = matches ? FONT_SIZE.print : FONT_SIZE.screen;
  for (const chart of Object.values(Chart.instances)) {
    chart.resize();
    chart.update();
  }
});
