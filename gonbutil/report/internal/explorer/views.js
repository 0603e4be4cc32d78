// A view turns a node's coordinates into a place on the screen: x and y, from −1 to 1
// before zooming with y upward, and z, which is negative on the far side of a sphere.

class Disk {
  constructor(coordinates) {
    this.coordinates = coordinates;
    this.reset();
  }

  reset() {
    this.center = [0, 0];
  }

  project(node) {
    const [x, y] = this.coordinates[node];
    return [x - this.center[0], y - this.center[1], 1];
  }

  outline() {
    return [-this.center[0], -this.center[1]];
  }

  guides() {
    return [];
  }

  edge(from, to) {
    return [this.project(from), this.project(to)];
  }

  drag(dx, dy) {
    this.center = [this.center[0] - dx, this.center[1] - dy].map((at) => Math.max(-1, Math.min(1, at)));
  }

  face(node, zoom) {
    this.center = this.coordinates[node].map((at) => at * (1 - 1 / zoom));
  }
}

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const blend = (a, weightA, b, weightB) => a.map((x, i) => weightA * x + weightB * b[i]);
const unit = (a) => a.map((x) => x / (Math.hypot(...a) || 1));

class Sphere {
  constructor(coordinates) {
    this.coordinates = coordinates;
    this.reset();
  }

  reset() {
    this.axes = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]; // right, up and toward the reader
  }

  turned(point) {
    return [dot(this.axes[0], point), dot(this.axes[1], point), dot(this.axes[2], point)];
  }

  project(node) {
    return this.turned(this.coordinates[node]);
  }

  outline() {
    return [0, 0];
  }

  // guides are the meridians and parallels, 30° apart.
  guides() {
    const at = (longitude, latitude) =>
      this.turned([Math.cos(latitude) * Math.sin(longitude), Math.sin(latitude), Math.cos(latitude) * Math.cos(longitude)]);
    const circle = Array.from({ length: 121 }, (_, i) => (i * Math.PI) / 60);
    return [-2, -1, 0, 1, 2, 3].flatMap((i) => {
      const angle = (i * Math.PI) / 6;
      return [circle.map((along) => at(angle, along)), circle.map((along) => at(along, angle))];
    });
  }

  // edge follows the great circle.
  edge(from, to) {
    const [a, b] = [this.project(from), this.project(to)];
    return Array.from({ length: 17 }, (_, i) => unit(blend(a, 16 - i, b, i)));
  }

  // turn rotates the given axis toward the reader's.
  turn(axis, angle) {
    const [side, front, cos, sin] = [this.axes[axis], this.axes[2], Math.cos(angle), Math.sin(angle)];
    this.axes[axis] = blend(side, cos, front, sin);
    this.axes[2] = blend(front, cos, side, -sin);
  }

  drag(dx, dy) {
    this.turn(0, dx);
    this.turn(1, dy);
  }

  face(node) {
    for (const axis of [0, 1]) {
      const place = this.project(node);
      this.turn(axis, -Math.atan2(place[axis], place[2]));
    }
  }
}
