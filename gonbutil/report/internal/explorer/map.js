// NetworkMap draws the nodes on a canvas, with as many names as there is room for.

const [INK, GRAY, FAINT, PAPER] = ["#222", "#999", "#e2e2e2", "#fff"];
const FONT = "12px system-ui, sans-serif";
const NAME_HEIGHT = 15;
const AREA_PER_NAME = 7000; // square pixels, before zooming
const NAMES_TRIED = 2500;
const EDGES_DRAWN = 2000;
const MAX_ZOOM = 2000;
const REACH = 12; // pixels from the pointer within which a node is chosen

class NetworkMap {
  constructor(canvas, network) {
    Object.assign(this, { canvas, network, zoom: 1, chosen: -1, pointed: -1, names: [] });
    this.screen = new Float32Array(2 * network.size).fill(NaN); // NaN for a node that is out of sight
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  // colors has a color for each node.
  paint(colors) {
    this.colors = colors;
    this.redraw();
  }

  show(view) {
    this.view = view;
    this.reset();
    this.choose(this.chosen);
  }

  reset() {
    this.view.reset();
    this.zoomBy(1 / this.zoom);
  }

  choose(node, turn = true) {
    this.chosen = node;
    if (turn && this.view.coordinates[node]) this.view.face(node, this.zoom);
    this.redraw();
  }

  get scale() {
    return (Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / 2 - 10) * this.zoom;
  }

  drag(dx, dy) {
    this.view.drag(dx / this.scale, -dy / this.scale);
    this.redraw();
  }

  // zoomBy keeps still the place that is dx and dy pixels from the center.
  zoomBy(factor, dx = 0, dy = 0) {
    const before = this.zoom;
    this.zoom = Math.max(1, Math.min(MAX_ZOOM, before * factor));
    this.drag(dx * (1 - this.zoom / before), dy * (1 - this.zoom / before));
    // At rest, a finger that moves up or down scrolls the page.
    this.canvas.style.touchAction = this.zoom > 1 ? "none" : "pan-y";
  }

  radius(node) {
    const { size, degrees } = this.network;
    const least = Math.min(3, Math.max(0.9, (this.scale / Math.sqrt(size)) * 0.35));
    return least + 4.5 * (Math.log(1 + degrees[node]) / Math.log(1 + degrees[0])) ** 3;
  }

  // nodeAt is the node whose name or symbol is at a place on the canvas, or −1.
  nodeAt(x, y) {
    let [nearest, least] = [-1, REACH];
    for (let node = 0; node < this.network.size; node++) {
      const distance = Math.hypot(this.screen[2 * node] - x, this.screen[2 * node + 1] - y) - this.radius(node);
      if (distance < least) [nearest, least] = [node, distance];
    }
    const name = this.names.find((box) => box.left < x && x < box.right && box.top < y && y < box.bottom);
    return name && least > 0 ? name.node : nearest;
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.draw();
    });
  }

  draw() {
    const { canvas, view, scale } = this;
    const [width, height, density] = [canvas.clientWidth, canvas.clientHeight, Math.max(1.5, devicePixelRatio)];
    if (!width) return;
    Object.assign(canvas, { width: width * density, height: height * density });
    const pen = canvas.getContext("2d");
    pen.scale(density, density);
    const place = ([x, y]) => [width / 2 + scale * x, height / 2 - scale * y];
    const stroke = (lines, color) => {
      pen.beginPath();
      for (const line of lines) {
        line.forEach((point, i) => (point[2] >= 0 && line[i - 1]?.[2] >= 0 ? pen.lineTo(...place(point)) : pen.moveTo(...place(point))));
      }
      pen.strokeStyle = color;
      pen.stroke();
    };

    pen.arc(...place(view.outline()), scale, 0, 2 * Math.PI);
    pen.strokeStyle = FAINT;
    pen.stroke();
    stroke(view.guides(), FAINT);

    const visible = [];
    for (let node = 0; node < this.network.size; node++) {
      const point = view.coordinates[node] && view.project(node);
      const [x, y] = point && point[2] >= 0 ? place(point) : [NaN, NaN];
      const inside = x >= 0 && x <= width && y >= 0 && y <= height;
      this.screen[2 * node] = inside ? x : NaN;
      this.screen[2 * node + 1] = y;
      if (inside) visible.push(node);
    }

    const marked = view.coordinates[this.chosen] ? [this.chosen, ...this.network.neighbors[this.chosen]] : [];
    const markedInSight = marked.filter((node) => !isNaN(this.screen[2 * node]));
    pen.globalAlpha = marked.length ? 0.3 : 0.9;
    this.drawNodes(pen, visible);
    this.edges = marked.slice(1, 1 + EDGES_DRAWN).filter((node) => view.coordinates[node]);
    pen.globalAlpha = Math.max(0.15, 0.6 - this.edges.length / 800);
    stroke(this.edges.map((node) => view.edge(this.chosen, node)), INK);
    pen.globalAlpha = 1;
    this.drawNodes(pen, markedInSight);
    for (const node of [this.chosen, this.pointed]) this.drawRing(pen, node);
    const pointed = this.pointed >= 0 ? [this.pointed] : [];
    this.drawNames(pen, [...pointed, ...markedInSight, ...(marked.length && this.zoom < 2 ? [] : visible)], width, height);
  }

  // drawNodes draws top nodes as circles and bottom nodes as squares, a path for each color.
  drawNodes(pen, nodes) {
    const paths = new Map([[GRAY, new Path2D()]]); // gray lies under the rest
    for (const node of nodes) {
      const [x, y, radius, color] = [this.screen[2 * node], this.screen[2 * node + 1], this.radius(node), this.colors[node]];
      if (!paths.has(color)) paths.set(color, new Path2D());
      const path = paths.get(color);
      if (this.network.sides[node] === 0 && radius > 1.2) {
        path.moveTo(x + radius, y);
        path.arc(x, y, radius, 0, 2 * Math.PI);
      } else {
        path.rect(x - 0.85 * radius, y - 0.85 * radius, 1.7 * radius, 1.7 * radius);
      }
    }
    for (const [color, path] of paths) {
      pen.fillStyle = color;
      pen.fill(path);
    }
  }

  drawRing(pen, node) {
    if (node < 0) return;
    pen.beginPath();
    pen.arc(this.screen[2 * node], this.screen[2 * node + 1], this.radius(node) + 3.5, 0, 2 * Math.PI);
    Object.assign(pen, { strokeStyle: INK, lineWidth: 2 });
    pen.stroke();
  }

  // drawNames writes the names of the first nodes that have room, whole.
  drawNames(pen, nodes, width, height) {
    Object.assign(pen, { font: FONT, textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: PAPER, fillStyle: INK });
    const most = ((width * height) / AREA_PER_NAME) * Math.min(4, 0.5 * this.zoom);
    this.names = [];
    for (const node of new Set(nodes.slice(0, NAMES_TRIED))) {
      const label = this.network.labels[node];
      const length = pen.measureText(label).width;
      const left = Math.max(2, Math.min(width - length - 2, this.screen[2 * node] - length / 2));
      const bottom = this.screen[2 * node + 1] - this.radius(node) - 2;
      const box = { node, left: left - 3, right: left + length + 3, top: bottom - NAME_HEIGHT, bottom };
      const overlaps = (other) => other.left < box.right && box.left < other.right && other.top < box.bottom && box.top < other.bottom;
      if (!(box.top >= 0 && box.left < width && length < width) || this.names.some(overlaps)) continue;
      pen.strokeText(label, left, bottom - NAME_HEIGHT / 2);
      pen.fillText(label, left, bottom - NAME_HEIGHT / 2);
      if (this.names.push(box) >= Math.max(12, most)) return;
    }
  }
}
