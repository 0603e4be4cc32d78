// listenToMap lets the pointer, fingers and keys move the map. A click calls choose with a node, or with −1.
function listenToMap(map, choose) {
  const { canvas } = map;
  const CLICK_SLACK = 5; // pixels that a pointer may move within a click
  const KEY_STEP = 40;
  const pointers = new Map();
  let moved = 0;

  const place = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const fromCenter = ([x, y]) => [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2];
  const point = (node) => {
    if (node === map.pointed) return;
    map.pointed = node;
    canvas.style.cursor = node < 0 ? "" : "pointer";
    map.redraw();
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    moved = pointers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), place(event)];
    if (!before) return point(map.nodeAt(...now));
    pointers.set(event.pointerId, now);
    const [dx, dy] = [now[0] - before[0], now[1] - before[1]];
    moved += Math.hypot(dx, dy);
    const other = [...pointers.values()].find((at) => at !== now);
    if (!other) return map.drag(dx, dy);
    const apart = (at) => Math.hypot(at[0] - other[0], at[1] - other[1]) || 1;
    map.zoomBy(apart(now) / apart(before), ...fromCenter(other));
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && moved < CLICK_SLACK) choose(map.nodeAt(...place(event)));
  });
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => point(-1));

  // The wheel zooms only with Ctrl held, so that the page still scrolls. A touchpad's pinch holds it.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    map.zoomBy(2 ** Math.max(-0.6, Math.min(0.6, -event.deltaY / 50)), ...fromCenter(place(event)));
  }, { passive: false });

  const keys = {
    ArrowLeft: () => map.drag(KEY_STEP, 0),
    ArrowRight: () => map.drag(-KEY_STEP, 0),
    ArrowUp: () => map.drag(0, KEY_STEP),
    ArrowDown: () => map.drag(0, -KEY_STEP),
    "+": () => map.zoomBy(2),
    "=": () => map.zoomBy(2),
    "-": () => map.zoomBy(0.5),
    0: () => map.reset(),
    Escape: () => choose(-1),
  };
  canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
}
