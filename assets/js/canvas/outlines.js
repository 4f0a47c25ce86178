// Where things lie relative to a node's outline, a rounded rectangle. Links must follow a drag at once.

const CURVE_PIECES = 12;

/** How far a point is outside the outline; negative inside. */
export function distanceOutside(node, point) {
  const dx = Math.abs(point.x - node.x) - node.width / 2 + node.radius;
  const dy = Math.abs(point.y - node.y) - node.height / 2 + node.radius;
  return Math.hypot(Math.max(dx, 0), Math.max(dy, 0)) + Math.min(Math.max(dx, dy), 0) - node.radius;
}

/** Where the ray from the node's centre through a point leaves the outline. */
export function exitPoint(node, point) {
  const length = Math.hypot(point.x - node.x, point.y - node.y);
  if (!length) return [node.x, node.y];
  const [dx, dy] = [(point.x - node.x) / length, (point.y - node.y) / length];
  const [ux, uy] = [Math.abs(dx), Math.abs(dy)];
  const [cornerX, cornerY] = [node.width / 2 - node.radius, node.height / 2 - node.radius];
  let reach = Math.min(node.width / 2 / ux, node.height / 2 / uy);
  if (ux * reach > cornerX && uy * reach > cornerY) {
    const along = ux * cornerX + uy * cornerY;
    reach = along + Math.sqrt(Math.max(0, node.radius ** 2 - cornerX ** 2 - cornerY ** 2 + along ** 2));
  }
  return [node.x + dx * reach, node.y + dy * reach];
}

export function linkLine({ color, width, dashed, arrow, bend }, source, target) {
  let control = null;
  if (bend) {
    const [dx, dy] = [target.x - source.x, target.y - source.y];
    const scale = bend / (Math.hypot(dx, dy) || 1);
    control = { x: source.x + dx / 2 - dy * scale, y: source.y + dy / 2 + dx * scale };
  }
  const [start, end] = [exitPoint(source, control ?? target), exitPoint(target, control ?? source)];
  return { start, end, control: control && [control.x, control.y], color, width, dashed, arrow };
}

/** `t` runs from 0 at the start to 1 at the end. */
export function pointAlong({ start, end, control }, t) {
  const via = control ?? start;
  return [0, 1].map((axis) => (1 - t) ** 2 * start[axis] + 2 * t * (1 - t) * via[axis] + t ** 2 * end[axis]);
}

/** How far a point is from a line, which is taken as a chain of short straight pieces. */
export function distanceFromLine(line, { x, y }) {
  const pieces = line.control ? CURVE_PIECES : 1;
  const at = (t) => pointAlong(line, t);
  let least = Infinity;
  for (let piece = 0; piece < pieces; piece++) {
    const [[x1, y1], [x2, y2]] = [at(piece / pieces), at((piece + 1) / pieces)];
    const [dx, dy] = [x2 - x1, y2 - y1];
    const along = Math.max(0, Math.min(1, ((x - x1) * dx + (y - y1) * dy) / (dx ** 2 + dy ** 2 || 1)));
    least = Math.min(least, Math.hypot(x1 + along * dx - x, y1 + along * dy - y));
  }
  return least;
}

/** The state whose row is at a point, with that row's box. */
export function stateAt(node, point) {
  for (const { x, y, width, step, states } of node.rows) {
    const [left, index] = [node.x + x, Math.floor((point.y - node.y - y) / step)];
    if (point.x >= left && point.x <= left + width && index >= 0 && index < states.length) {
      return {
        state: states[index],
        box: { x: left + 4, y: node.y + y + index * step, width: width - 8, height: step },
      };
    }
  }
  return null;
}
