// All that reaches into Cytoscape's private parts, which is why dash-cytoscape is pinned.

import { byId } from "../page/elements.js";

const REACH_PX = { mouse: 2, touch: 8 };

export function mountedCytoscape() {
  return byId("canvas")?._cyreg?.cy;
}

/** Leave Cytoscape its gestures alone. To draw or search, it would measure every element each time. */
export function takeOver(canvas) {
  const { cy } = canvas;
  // The component's own listeners copy the graph into Dash's store on every event, and refit after edits.
  cy.off("add remove dragfree tap select unselect mouseover mouseout cxttap resize");
  cy.off("bounds.* dirty.* style.* background.*");
  // It draws the two layers, and goes through all to let go after a drag.
  const layers = { drag: [], nondrag: [], forEach: (visit) => cy.nodes().forEach(visit) };
  const elements = (keys) => keys.flatMap((key) => cy.getElementById(key).toArray());
  Object.assign(cy.renderer(), {
    getCachedZSortedEles: () => layers,
    findNearestElements(x, y, _interactiveOnly, isTouch) {
      const key = canvas.scene.nodeAt({ x, y }, REACH_PX[isTouch ? "touch" : "mouse"] / cy.zoom());
      return elements(key ? [key] : []);
    },
    getAllInBox: (x1, y1, x2, y2) => elements(canvas.scene.nodesMeeting({ x: x1, y: y1 }, { x: x2, y: y2 })),
  });
}
