// Loads ECharts from its gzipped source, then replaces the still of each figure
// with live charts. option.go builds their options; this adds what JSON cannot hold.
async function (library) {
  if (window.twomodeCharts) return;
  const echarts = (window.twomodeCharts = {});
  const ink = "#222";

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

  function tickText(axis, at) {
    if (axis.Labels) return axis.Labels[at] ?? "";
    if (!axis.Log) return number(at, 10);
    return Number.isInteger(at) && at !== 0 && at !== 1 ? power(at) : number(10 ** at, 3);
  }

  // ticks keeps the still's ticks until the reader zooms in. The ends of an axis get
  // a label only if a tick falls there.
  function ticks(axis, zoomed) {
    const step = zoomed && !axis.Labels ? null : axis.Step;
    const onTick = (at) => !zoomed && Math.abs(at / step - Math.round(at / step)) < 1e-9;
    return {
      minInterval: step ?? 0,
      maxInterval: step ?? Infinity,
      axisLabel: { formatter: (at) => tickText(axis, at), showMinLabel: onTick(axis.Min), showMaxLabel: onTick(axis.Max) },
      axisLine: { show: true, onZero: false, lineStyle: { color: ink } },
      axisTick: { show: true },
    };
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
      if (text) children.push({ type: "text", style: { text, y: (top + bottom) / 2, verticalAlign: "middle", fontSize: 10, ...place } });
      return { type: "group", children };
    };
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

  function colorBar(chart) {
    const { Option: option, Color: axis } = chart;
    const { left, top, width, height } = option.grid[0];
    const seriesIndex = option.series.flatMap((s, i) => (s.type === "custom" ? [i] : []));
    Object.assign(option.visualMap[0], { seriesIndex, dimension: 4, min: axis.Min, max: axis.Max, padding: 0, itemWidth: 12, itemHeight: +height, hoverLink: false });
    const label = (x, y, text, style, rotation) => ({ type: "text", x, y, rotation, silent: true, style: { text, fill: ink, verticalAlign: "middle", ...style } });
    option.graphic = [label(chart.Width - 14, +top + height / 2, axis.Name, { align: "center", fontSize: 12 }, Math.PI / 2)];
    for (let i = Math.ceil(axis.Min / axis.Step); i * axis.Step <= axis.Max; i++) {
      const y = +top + (height * (axis.Max - i * axis.Step)) / (axis.Max - axis.Min);
      option.graphic.push(label(+left + +width + 30, y, tickText(axis, i * axis.Step), { fontSize: 11 }, 0));
    }
  }

  function tags(chart) {
    const formatter = (item) => chart.Tags[item.dataIndex].Label;
    const label = { show: true, formatter, offset: [0, -10], fontSize: 10, color: ink, backgroundColor: "#ffffffbe", padding: 1 };
    const data = chart.Tags.map((tag) => [tag.X, tag.Y]);
    return { type: "scatter", data, label, silent: true, z: 1000, symbolSize: 1, itemStyle: { color: "transparent", opacity: 1 } };
  }

  function draw(chart, element) {
    const option = chart.Option;
    option.backgroundColor = "#fff";
    option.textStyle = { fontFamily: "DejaVu Sans, Verdana, sans-serif" };
    option.tooltip = { confine: true, formatter: (item) => tip(chart, item) };
    // The wheel zooms only with Ctrl held, so that the page still scrolls.
    option.dataZoom = ["xAxisIndex", "yAxisIndex"].map((axis) => ({ type: "inside", [axis]: 0, filterMode: "none" }));
    element.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
    element.addEventListener("mousewheel", (event) => event.ctrlKey || event.stopPropagation(), true);
    option.title[0].textStyle.lineHeight = 18;
    option.title[1].textStyle.lineHeight = 14;
    Object.assign(option.legend, { itemGap: 8, formatter: (name) => chart.Legend[name] });
    option.series = option.series ?? [];
    option.series.forEach((series, i) => {
      const size = series.symbolSize;
      Object.assign(series, { z: 2 + i, progressive: 0 });
      if (series.type === "custom") Object.assign(series, { renderItem: boxes(series, chart), clip: true, encode: { x: [0, 2], y: [1, 3] } });
      if (series.type === "line") Object.assign(series, { silent: true, emphasis: { disabled: true } });
      if (series.type === "scatter" && !series.large) series.symbolSize = (row) => row[2] || size;
    });
    if (chart.Color) colorBar(chart);
    if (chart.Tags) option.series.push(tags(chart));
    const axes = (zoomed) => ({ xAxis: [ticks(chart.X, zoomed)], yAxis: [ticks(chart.Y, zoomed)] });
    for (const [name, [axis]] of Object.entries(axes(false))) echarts.util.merge(option[name][0], axis, true);

    const instance = echarts.init(element, null, { width: chart.Width, height: chart.Height, devicePixelRatio: Math.max(2, devicePixelRatio) });
    instance.setOption(option);
    // Zooming in frees the ticks, and makes the dots of a crowd large enough to point at.
    let level = 0;
    instance.on("datazoom", () => {
      const [from, to] = instance.getModel().getComponent("dataZoom").getPercentRange();
      const next = Math.min(3, Math.ceil(Math.log(100 / (to - from)) / Math.log(3) - 1e-9));
      if (next === level) return;
      level = next;
      const series = option.series.map((s) => (s.large ? { symbolSize: s.symbolSize + 1.5 * level } : {}));
      instance.setOption({ ...axes(level > 0), series });
    });
    instance.getZr().on("dblclick", () => instance.dispatchAction({ type: "dataZoom", start: 0, end: 100 }));
    return instance;
  }

  let drawn = [];
  async function bringToLife(figure) {
    const charts = JSON.parse(await unpack(figure.dataset.charts));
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
