// Loads ECharts from its gzipped source, then replaces the still of each figure
// with live charts. option.go builds their options; this adds what JSON cannot hold.
async function (library) {
  if (window.twomodeCharts) return;
  const echarts = (window.twomodeCharts = {});
  const [ink, grid, fontFamily] = ["#222", "#ebebeb", "DejaVu Sans, Verdana, sans-serif"];

  async function unpack(base64) {
    const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  }

  const power = (n) => "10" + [...String(n)].map((c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻").join("");

  function number(x, digits) {
    if (x < 0) return "−" + number(-x, digits);
    if (x === 0 || (x >= 1e-4 && x < 1e7)) return x.toLocaleString("en", { maximumSignificantDigits: digits });
    const [mantissa, exponent] = x.toExponential(digits - 1).split("e");
    return (+mantissa === 1 ? "" : +mantissa + "×") + power(+exponent);
  }

  const valueText = (axis, at) => number(axis.Log ? 10 ** at : at, 5);

  // An axis at rest has the still's ticks, which ECharts cannot be told to use, so
  // they are graphics. Zoomed in, it has ECharts' own.
  function ownTicks(axis, show) {
    const formatter = (at) => (axis.Categories ? (axis.Ticks[at]?.Label ?? "") : number(axis.Log ? 10 ** at : at, axis.Log ? 3 : 10));
    return {
      minInterval: axis.Categories ? 1 : 0,
      axisLabel: { show, formatter, showMinLabel: false, showMaxLabel: false, hideOverlap: true },
      axisLine: { show: true, onZero: false, lineStyle: { color: ink } },
      axisTick: { show },
      splitLine: { show: show && !axis.Categories, lineStyle: { color: grid } },
    };
  }

  const rule = (stroke, x1, y1, x2, y2) => ({ type: "line", shape: { x1, y1, x2, y2 }, style: { stroke, lineWidth: 0.8 } });
  const words = (text, x, y, align, upward, fontSize = 11) => ({
    type: "text", x, y, rotation: upward ? Math.PI / 2 : 0,
    style: { text, align, fontSize, fontFamily, fill: ink, verticalAlign: "middle" },
  });
  const along = (axis, from, to) =>
    (axis.Ticks ?? []).map((tick) => [from + ((to - from) * (tick.At - axis.Min)) / (axis.Max - axis.Min), tick.Label, tick.Label ? 5 : 2.5]);

  function restingTicks(chart) {
    const { Left: left, Top: top, Right: right, Bottom: bottom, TurnLabels: turned } = chart.Layout;
    const parts = [];
    for (const [x, text, length] of along(chart.X, left, right)) {
      if (text && !chart.X.Categories) parts.push(rule(grid, x, top, x, bottom));
      parts.push(rule(ink, x, bottom, x, bottom + length), words(text, x, bottom + (turned ? 8 : 14), turned ? "right" : "center", turned));
    }
    for (const [y, text, length] of along(chart.Y, bottom, top)) {
      if (text && !chart.Y.Categories && y < bottom) parts.push(rule(grid, left, y, right, y));
      parts.push(rule(ink, left, y, left - length, y), words(text, left - 8, y, "right"));
    }
    return parts;
  }

  function boxes(series, chart) {
    return (item, api) => {
      const [x0, y0, x1, y1, value, text, , textColor] = series.data[item.dataIndex];
      const [left, bottom] = api.coord([x0, y0]);
      const [right, top] = api.coord([x1, y1]);
      const seam = chart.Color ? 0.5 : 0;
      const shape = { x: left, y: top, width: right - left + seam, height: bottom - top + seam };
      const place = chart.Color
        ? { x: (left + right) / 2, align: "center", fill: textColor }
        : { x: api.coord([value, y0])[0] + 4, fill: ink };
      const children = [{ type: "rect", shape, style: { fill: api.visual("color") } }];
      if (text) children.push({ type: "text", style: { text, y: (top + bottom) / 2, verticalAlign: "middle", fontSize: 10, fontFamily, ...place } });
      return { type: "group", children };
    };
  }

  function areas(series) {
    const rows = series.data;
    const renderItem = (item, api) => {
      const pathData = rows[item.dataIndex].slice(1).map((corners) => `M${corners.map(api.coord).join("L")}Z`).join("");
      return { type: "path", shape: { pathData }, style: { fill: series.itemStyle.color, opacity: series.itemStyle.opacity } };
    };
    // With no coordinates of its own, an item is never filtered out. Its label is where a box has it.
    return { type: "custom", renderItem, clip: false, data: (rows ?? []).map(([label]) => [...Array(6).fill(0), label]) };
  }

  // tip builds the tooltip from text nodes, so that a name is never read as markup.
  function tip(chart, item) {
    const series = chart.Option.series[item.seriesIndex];
    const row = series.data[item.dataIndex];
    const lines = series.type === "custom" ? [series.name, row[6]] : [row[3], series.name];
    if (series.type !== "custom" && !chart.X.Hidden) {
      lines.push(...[chart.X, chart.Y].map((axis, i) => `${axis.Name || "xy"[i]}: ${valueText(axis, row[i])}`));
    }
    const element = document.createElement("div");
    element.className = "twomode-tip";
    element.style.cssText = "white-space:pre-wrap;width:max-content;max-width:280px;font-size:12px";
    element.textContent = lines.filter(Boolean).join("\n");
    return element;
  }

  // colorBar ties the cells to the color scale, and returns its ticks and name.
  function colorBar({ Option: option, Color: axis, Width: width, Layout: { Top: top, Right: right, Bottom: bottom } }) {
    const seriesIndex = option.series.flatMap((s, i) => (s.type === "custom" ? [i] : []));
    Object.assign(option.visualMap[0], { seriesIndex, dimension: 4, min: axis.Min, max: axis.Max });
    Object.assign(option.visualMap[0], { padding: 0, itemWidth: 12, itemHeight: bottom - top, hoverLink: false });
    const ticks = along(axis, bottom, top).flatMap(([y, text, length]) => [rule(ink, right + 24, y, right + 24 + 0.7 * length, y), words(text, right + 30, y, "left")]);
    return [...ticks, words(axis.Name, width - 14, (top + bottom) / 2, "center", true, 12)];
  }

  function tags(chart) {
    const renderItem = (item, api) => {
      const tag = chart.Tags[item.dataIndex];
      const [x, y] = api.coord([tag.X, tag.Y]);
      const text = words(tag.Label, x + tag.Right, y + tag.Down, ["left", "center", "right"][2 * tag.Align], tag.Upward, 10);
      return Object.assign(text, { style: { ...text.style, ...(tag.Boxed && { backgroundColor: "#ffffffbf", padding: 1 }) } });
    };
    return { type: "custom", renderItem, data: chart.Tags.map((tag) => [tag.X, tag.Y]), clip: false, silent: true, z: 1000, progressive: 0 };
  }

  function draw(chart, element) {
    const option = chart.Option;
    option.backgroundColor = "#fff";
    option.textStyle = { fontFamily };
    option.tooltip = { confine: true, formatter: (item) => tip(chart, item) };
    // The wheel zooms only with Ctrl held, and a finger pans only when zoomed in, so that the page still scrolls.
    const dataZoom = (zoomed) =>
      ["xAxisIndex", "yAxisIndex"].map((axis) => ({ type: "inside", [axis]: 0, filterMode: "none", preventDefaultMouseMove: zoomed }));
    option.dataZoom = dataZoom(false);
    element.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
    element.addEventListener("mousewheel", (event) => event.ctrlKey || event.stopPropagation(), true);
    option.title[0].textStyle.lineHeight = 18;
    option.title[1].textStyle.lineHeight = 14;
    Object.assign(option.legend, { itemGap: 11, formatter: (name) => chart.Legend[name] });
    option.series = option.series ?? [];
    option.series.forEach((series, i) => {
      const size = series.symbolSize;
      Object.assign(series, { z: 2 + i, progressive: 0 });
      if (series.type === "custom") Object.assign(series, { renderItem: boxes(series, chart), clip: false, encode: { x: [0, 2], y: [1, 3] } });
      if (series.type === "areas") Object.assign(series, areas({ ...series }));
      if (series.type === "line") Object.assign(series, { silent: true, emphasis: { disabled: true } });
      if (series.type === "scatter" && !series.large) series.symbolSize = (row) => row[2] || size;
    });
    option.graphic = [
      { id: "resting", type: "group", silent: true, children: restingTicks(chart) },
      { type: "group", silent: true, children: chart.Color ? colorBar(chart) : [] },
    ];
    if (chart.Tags) option.series.push(tags(chart));
    const axes = (zoomed) => ({ xAxis: [ownTicks(chart.X, zoomed)], yAxis: [ownTicks(chart.Y, zoomed)] });
    for (const [name, [axis]] of Object.entries(axes(false))) echarts.util.merge(option[name][0], axis, true);

    const instance = echarts.init(element, null, { width: chart.Width, height: chart.Layout.Height, devicePixelRatio: Math.max(2, devicePixelRatio) });
    instance.setOption(option);
    // Zooming in frees the ticks, and makes the dots of a crowd large enough to point at.
    // Boxes are cut to the frame only then, as the value beside a bar may lie outside it.
    let level = 0;
    instance.on("datazoom", () => {
      const [from, to] = instance.getModel().getComponent("dataZoom").getPercentRange();
      const next = Math.min(3, Math.ceil(Math.log(100 / (to - from)) / Math.log(3) - 1e-9));
      if (next === level) return;
      level = next;
      const series = option.series.map((s) => (s.large ? { symbolSize: s.symbolSize + 1.5 * level } : s.type === "custom" ? { clip: level > 0 } : {}));
      instance.setOption({ ...axes(level > 0), dataZoom: dataZoom(level > 0), series, graphic: [{ id: "resting", ignore: level > 0 }] });
    });
    instance.getZr().on("dblclick", () => instance.dispatchAction({ type: "dataZoom", start: 0, end: 100 }));
    return instance;
  }

  // fitted is the layout of a chart that the window has room for.
  function fitted(chart) {
    if (!chart.Narrow || chart.Width + 40 <= document.documentElement.clientWidth) return chart;
    chart.Narrow.Option.series ??= chart.Option.series;
    return chart.Narrow;
  }

  let drawn = [];
  async function bringToLife(figure) {
    const charts = JSON.parse(await unpack(figure.dataset.charts)).map(fitted);
    const panels = document.createElement("div");
    panels.style.cssText = "display:flex;flex-wrap:wrap;overflow-x:auto";
    panels.role = "img";
    panels.ariaLabel = figure.querySelector("img")?.alt;
    const instances = charts.map((chart) => draw(chart, panels.appendChild(document.createElement("div"))));
    figure.replaceChildren(panels);
    // Free the charts of cells that were run again.
    drawn = drawn.filter((old) => old.getDom().isConnected || old.dispose()).concat(instances);
  }

  // Given its own exports, ECharts leaves the page's require.js and globals alone.
  new Function("exports", "module", await unpack(library))(echarts, {});
  const waiting = window.twomodeFigures ?? [];
  window.twomodeFigures = { push: bringToLife };
  waiting.forEach(bringToLife);
}
