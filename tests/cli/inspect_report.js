// Evaluated on an open report. Gives what a reader sees, and a sentence for each fault.
(async () => {
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const faults = [];

  // The grid is paler than any data.
  const isInked = (chart, x, y) => {
    const ratio = chart.currentDevicePixelRatio;
    const { data } = chart.ctx.getImageData((x - 5) * ratio, (y - 5) * ratio, 10 * ratio, 10 * ratio);
    return data.some((red, i) => i % 4 === 0 && ((255 - red) * data[i + 3]) / 255 > 25);
  };

  const charts = [...document.querySelectorAll("canvas[data-chart]")].map((canvas) => {
    const spec = JSON.parse(canvas.dataset.chart);
    const name = canvas.getAttribute("aria-label");
    const chart = Chart.getChart(canvas);
    if (!chart || chart.chartArea.width < 100 || chart.chartArea.height < 20) {
      faults.push(`${name} is not drawn`);
      return spec;
    }
    const figure = canvas.closest("figure");
    if (!chart.scales.x.options.title.text || !chart.scales.y.options.title.text) faults.push(`${name} lacks a label`);
    if (!figure.querySelector("figcaption p").textContent) faults.push(`${name} is not explained`);
    if (!figure.querySelector(".legend li")) faults.push(`${name} has no legend`);
    for (const axis of ["x", "y"].filter((id) => !spec[id].ticks)) {
      const read = (label) => Number(label.replace(/[,%]/g, "")) / (spec[axis].percent ? 100 : 1);
      const isRounded = ({ value, label }) => Math.abs(read(label) - value) > 1e-9 * Math.abs(value);
      if (chart.scales[axis].ticks.some(isRounded)) faults.push(`${name} has a tick that is not what it says`);
    }
    for (const { label, mark, points } of spec.series.filter(({ mark }) => mark !== "band")) {
      const across = chart.scales.x;
      const up = mark === "histogram" ? chart.scales.below : chart.scales.y;
      const middle = (i) => (points[0][i] + points.at(-1)[i]) / 2;
      const inFrame = (mark === "guide" ? [[middle(0), middle(1)]] : points).filter(([x, y]) => across.min <= x && x <= across.max && up.min <= y && y <= up.max);
      const toSee = mark === "histogram" ? inFrame.filter(([, y]) => y > up.max / 10) : inFrame;
      const blank = toSee.filter(([x, y]) => !isInked(chart, across.getPixelForValue(x), up.getPixelForValue(y)));
      if (toSee.length === 0 || blank.length > 0) faults.push(`${name}: "${label}" is not where its data is`);
    }
    return spec;
  });

  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  if (document.querySelector("b, img") || document.scripts.length !== 2) faults.push("a name became markup");
  const headline = document.querySelector("h1").textContent;
  return { faults, charts, headline, text: document.body.innerText };
})();
