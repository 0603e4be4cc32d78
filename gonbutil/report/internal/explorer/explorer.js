// explore brings one explorer to life. Nodes are numbered over both sides, the best connected first.
async function explore(root) {
  const bytes = Uint8Array.from(atob(root.dataset.network), (c) => c.charCodeAt(0));
  const network = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  network.size = network.names.length;
  network.labels = network.names.map((name, node) => network.labels[node] || name);
  network.neighbors = network.names.map(() => []);
  network.gaps.forEach((gaps, node) => {
    let neighbor = 0;
    for (const gap of gaps ?? []) {
      network.neighbors[node].push((neighbor += gap));
      network.neighbors[neighbor].push(node);
    }
  });

  const part = (name) => root.querySelector(`[data-part=${name}]`);
  const map = new NetworkMap(part("canvas"), network);
  const views = network.views.map(({ coordinates }) => {
    const points = coordinates.map((point) => point && point.map((x) => x / network.unit));
    return new (points.find(Boolean).length === 2 ? Disk : Sphere)(points);
  });

  // A page of its own keeps the chosen node in its address, so that Back works and a link can be sent.
  const ownPage = document.body.classList.contains("twomode-report");
  const address = (node) => `#${["top", "bottom"][network.sides[node]]}=${encodeURIComponent(network.names[node].toWellFormed())}`;
  const addressed = () => network.names.findIndex((_, node) => address(node) === location.hash);

  function link(node) {
    const anchor = element("a", { href: address(node) }, network.labels[node]);
    anchor.addEventListener("click", (event) => {
      event.preventDefault();
      event.stopPropagation(); // JupyterLab would follow it
      choose(node);
      part("card").querySelector("h3").focus({ preventScroll: true });
    });
    return anchor;
  }
  function show(node, turn) {
    map.choose(node, turn);
    const hubs = (side) => links(network, `Best-connected ${network.nouns[side]}`, [...network.sides.keys()].filter((n) => network.sides[n] === side), link);
    const onMap = !views.length || map.view.coordinates[node];
    part("card").replaceChildren(...(node < 0 ? [hubs(0), hubs(1)] : card(network, node, onMap, link)));
    part("card").scrollTop = 0;
  }
  function choose(node, turn = true) {
    show(node, turn);
    if (ownPage && node !== addressed()) history.pushState(null, "", node < 0 ? "#" : address(node));
  }

  function colorBy(attribute) {
    const { colors, keys } = coloring(network, attribute);
    const entry = (color, text, shape = "round") => element("li", {}, element("i", { className: shape, style: `background:${color}` }), text);
    const [top, bottom] = attribute ? [INK, INK] : network.palette;
    const shapes = [entry(top, network.nouns[0]), entry(bottom, network.nouns[1], "square")];
    part("legend").replaceChildren(...shapes, ...keys.map(([color, text]) => entry(color, text)));
    map.paint(colors);
  }
  function offer(select, names, use) {
    select.replaceChildren(...names.map((name) => element("option", {}, name)));
    select.parentElement.hidden = names.length < 2;
    select.addEventListener("change", () => use(select.selectedIndex));
    use(0);
  }

  offer(part("view"), network.views.map((view) => view.name), (i) => map.show(views[i] ?? new Disk([])));
  offer(part("color"), [...network.attributes.map((attribute) => attribute.name), "side"], (i) => colorBy(network.attributes[i]));
  part("in").addEventListener("click", () => map.zoomBy(2));
  part("out").addEventListener("click", () => map.zoomBy(0.5));
  part("reset").addEventListener("click", () => map.reset());
  listenToMap(map, (node) => choose(node, false));
  listenToSearch(part("search"), part("matches"), network, (node) => {
    choose(node);
    if (ownPage) root.scrollIntoView({ block: "start" });
  });
  show(ownPage ? addressed() : -1);
  if (ownPage) addEventListener("popstate", () => show(addressed()));

  part("map").hidden = !views.length;
  part("still")?.remove();
  part("live").hidden = false;
  if (map.chosen >= 0) root.scrollIntoView({ block: "start" });
  root.twomodeMap = map;
}
