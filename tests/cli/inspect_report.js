// Evaluated on an open report. Gives what a reader sees, and a sentence for each fault.
(() => {
  const faults = [];
  const page = document.documentElement;
  const all = (parent, selector) => [...parent.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect();
  const middle = (element) => {
    const { left, right, top, bottom } = box(element);
    return { x: (left + right) / 2, y: (top + bottom) / 2 };
  };
  const touch = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
  const number = (text) => Number(text.replace(/[,%]/g, "")) / (text.endsWith("%") ? 100 : 1);

  // Where a value would lie, going by the printed labels as a reader does. Null unless they are evenly spaced numbers.
  const rulerOf = (labels, along) => {
    const marks = labels.map((label) => [number(label.textContent), middle(label)[along]]);
    if (marks.length < 3 || marks.some(([value]) => Number.isNaN(value))) return null;
    const [[low, from], [high, to]] = [marks[0], marks.at(-1)];
    const ruler = (value) => from + ((to - from) * (value - low)) / (high - low);
    return marks.every(([value, at]) => Math.abs(ruler(value) - at) < 1.5) ? ruler : null;
  };

  const charts = all(document, ".plot").map((plot) => {
    const name = plot.getAttribute("aria-label");
    const [x, y] = ["x", "y"].map((axis) => ({
      title: plot.querySelector(`.${axis}-title`).textContent,
      labels: all(plot.querySelector(`.${axis}-ticks`), "span").filter((label) => label.offsetParent),
    }));
    const area = plot.querySelector(".area");
    const figure = plot.closest("figure");
    if (box(area).width < 100 || box(area).height < 20) faults.push(`${name} has no room`);
    if (!x.title || !y.title || !x.labels.length || !y.labels.length) faults.push(`${name} lacks a label`);
    if (!figure.querySelector("figcaption p")) faults.push(`${name} is not explained`);
    if (!figure.querySelector(".legend li")) faults.push(`${name} has no legend`);
    for (const labels of [x.labels, y.labels, all(area, "text")]) {
      const boxes = labels.map(box);
      if (boxes.some((a, i) => boxes.slice(0, i).some((b) => touch(a, b)))) faults.push(`${name} has labels that collide`);
      if (boxes.some((a) => a.left < 0 || a.right > page.clientWidth)) faults.push(`${name} has a label off the page`);
      if (new Set(labels.map((label) => label.textContent)).size < labels.length) faults.push(`${name} has two labels alike`);
    }

    const rulers = [["x", x], ["y", y]].map(([along, axis]) => [along, axis.title, rulerOf(axis.labels, along)]);
    const series = all(area, ":scope > svg > g:not(.grid, .names)").reverse().map((trace) => {
      const spots = all(trace, "use");
      const tips = spots.map((spot) => spot.querySelector("title")?.textContent ?? "");
      spots.forEach((spot, i) => {
        for (const [along, title, ruler] of rulers) {
          const line = tips[i].split("\n").findLast((words) => words.startsWith(`${title}: `));
          const said = line?.slice(title.length + 2).split(" to ")[0];
          if (!said) faults.push(`${name} has a tooltip without its value`);
          else if (ruler && Math.abs(ruler(number(said)) - middle(spot)[along]) > 2.5) faults.push(`${name} is not where its data is`);
        }
      });
      const ink = trace.querySelector("path") ?? spots[0];
      const { fill, stroke } = ink ? getComputedStyle(ink) : { fill: "none", stroke: "none" };
      if (fill === "none" && stroke === "none") faults.push(`${name} has a series that is not drawn`);
      const heights = (spots.length ? spots : [ink]).filter(Boolean).map((spot) => box(area).bottom - middle(spot).y);
      return { tips, heights, corners: (trace.querySelector("path")?.getAttribute("d").split(" ").length ?? 0) / 2 };
    });

    const spot = all(area, "use").at(-1);
    spot?.scrollIntoView({ block: "center" });
    const under = spot && document.elementFromPoint(middle(spot).x, middle(spot).y);
    if (!under?.querySelector(":scope > title")) faults.push(`${name} has no tooltip under the pointer`);
    return { name, y: y.title, x_labels: x.labels.map((label) => label.textContent), series };
  });

  if (new Set(charts.map(({ name }) => name)).size < charts.length) faults.push("two charts are announced alike");
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const heading of all(document, "th").filter((th) => th.textContent === "verdict")) {
    if (box(heading).right > page.clientWidth) faults.push("the verdicts are off the screen");
  }
  if (document.querySelector("b, img, script")) faults.push("a name became markup");
  const headline = document.querySelector("h1").textContent;
  const cards = all(document, "article h3").map((title) => title.textContent);
  return { faults: [...new Set(faults)], charts, headline, cards, text: document.body.innerText };
})();
