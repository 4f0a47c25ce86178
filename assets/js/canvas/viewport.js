// Panning and zooming to what should be seen.

const MARGIN = { x: 44, top: 72, bottom: 64 }; // room for the status and the legend
const LARGEST_FIT = { zoom: 1.15, upToHeight: 760 }; // On a taller canvas, such as a projector's, it grows.
const READABLE_ZOOM = 0.6;
const FLIGHT_MS = 220;

export class Viewport {
  constructor(canvas) {
    this.canvas = canvas;
    this.cy = canvas.cy;
  }

  centre() {
    const { x1, x2, y1, y2 } = this.cy.extent();
    return { x: Math.round((x1 + x2) / 2), y: Math.round((y1 + y2) / 2) };
  }

  scenePoint({ clientX, clientY }) {
    const [origin, zoom] = [this.clientPoint({ x: 0, y: 0 }), this.cy.zoom()];
    return { x: (clientX - origin.x) / zoom, y: (clientY - origin.y) / zoom };
  }

  clientPoint({ x, y }) {
    const [frame, pan, zoom] = [this.cy.container().getBoundingClientRect(), this.cy.pan(), this.cy.zoom()];
    return { x: frame.left + pan.x + x * zoom, y: frame.top + pan.y + y * zoom };
  }

  zoomBy(factor) {
    const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
    this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
  }

  fit() {
    const nodes = [...this.canvas.scene.nodes.values()];
    const largest = LARGEST_FIT.zoom * Math.max(1, this.cy.height() / LARGEST_FIT.upToHeight);
    this.cy.stop().viewport(
      nodes.length ? this.#framing(bounds(nodes), largest) : { zoom: 1, pan: { x: 0, y: 0 } },
    );
  }

  /** Fly to these nodes, unless they can be read where they are. */
  reveal(keys) {
    const nodes = keys.map((key) => this.canvas.scene.nodes.get(key)).filter(Boolean);
    if (!nodes.length) return;
    const [box, seen, zoom] = [bounds(nodes), this.cy.extent(), this.cy.zoom()];
    const isInside = box.x1 >= seen.x1 && box.x2 <= seen.x2 && box.y1 >= seen.y1 && box.y2 <= seen.y2;
    if (isInside && zoom >= READABLE_ZOOM) return;
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : FLIGHT_MS;
    this.cy.stop().animate(this.#framing(box, zoom < READABLE_ZOOM ? 1 : zoom), {
      duration,
      easing: "ease-out",
    });
  }

  #framing({ x1, x2, y1, y2 }, largestZoom) {
    const [width, height] = [this.cy.width() - 2 * MARGIN.x, this.cy.height() - MARGIN.top - MARGIN.bottom];
    const zoom = Math.max(this.cy.minZoom(), Math.min(largestZoom, width / (x2 - x1), height / (y2 - y1)));
    const pan = {
      x: MARGIN.x + (width - zoom * (x1 + x2)) / 2,
      y: MARGIN.top + (height - zoom * (y1 + y2)) / 2,
    };
    return { zoom, pan };
  }
}

function bounds(nodes) {
  const box = { x1: Infinity, x2: -Infinity, y1: Infinity, y2: -Infinity };
  for (const { x, y, width, height } of nodes) {
    box.x1 = Math.min(box.x1, x - width / 2);
    box.x2 = Math.max(box.x2, x + width / 2);
    box.y1 = Math.min(box.y1, y - height / 2);
    box.y2 = Math.max(box.y2, y + height / 2);
  }
  return box;
}
