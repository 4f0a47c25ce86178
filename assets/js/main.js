// Joins the parts of the page: gestures go out as commands, and replies come back as paint.

import { Canvas } from "./canvas/canvas.js";
import { mountedCytoscape } from "./canvas/cytoscape.js";
import { watchPointer } from "./canvas/pointer.js";
import { watchRims } from "./canvas/rim.js";
import { Grid } from "./grid/grid.js";
import { keptTheme, Session } from "./link/session.js";
import { Workspace } from "./link/workspace.js";
import { watchControls } from "./page/controls.js";
import { byId, focusCanvas } from "./page/elements.js";
import { watchFiles } from "./page/files.js";
import { showDialog, showSavedState, showTab, watchDialogs, watchSplitter } from "./page/frame.js";
import { namedGestures } from "./page/gestures.js";
import { watchKeys } from "./page/keys.js";
import { watchMenus } from "./page/menus.js";
import { clearNotices, showNotice } from "./page/notices.js";
import { Panels } from "./page/panels.js";
import { watchPlayer } from "./page/player.js";
import { watchNameFields } from "./page/suggestions.js";

function start(cy) {
  const session = new Session();
  const [canvas, panels, workspace] = [new Canvas(cy, session), new Panels(session), new Workspace(session)];
  const editor = { session, canvas, panels, workspace, grid: new Grid(session, panels) };
  editor.gestures = namedGestures(editor);
  watchRims(canvas, session); // first, as a rim lies over the edge of a state's row
  watchPointer(canvas, session);
  watchControls(editor);
  watchKeys(editor);
  watchPlayer(editor);
  watchMenus();
  watchDialogs(session);
  watchSplitter();
  watchFiles(workspace);
  followServer(editor);
  showBusyState(editor);
  watchNameFields(canvas);
  window.addEventListener("popstate", () => workspace.enter());
  focusCanvas();
  workspace.enter();
}

function followServer({ session, canvas, panels, workspace }) {
  let revision = 0;
  session.addEventListener("reply", ({ detail: reply }) => {
    showTab(reply);
    canvas.show(reply);
    if (reply.revision !== revision) clearNotices(".notice:not(.brief)");
    revision = reply.revision;
    for (const notice of reply.notices) showNotice(notice);
    panels.refresh();
  });
  session.addEventListener("open", () => {
    clearNotices();
    focusCanvas();
  });
  session.addEventListener("change", () => showSavedState(session.outbox));
  session.addEventListener("gone", () => workspace.enter());
  panels.addEventListener("render", () => panels.isCurrent && showDialog(session.outbox.tab.dialog));
  workspace.addEventListener("end", () => panels.refresh());
}

/** The editor is busy until the canvas and the panels show the outcome of everything asked for. */
function showBusyState({ session, panels, workspace }) {
  let [requests, isPending] = [0, true];
  const show = (change = 0) => {
    requests += change;
    document.body.classList.toggle("waiting", requests > 0);
    byId("editor").dataset.busy = requests > 0 || isPending || !panels.isCurrent;
  };
  session.addEventListener("reply", ({ detail }) => {
    isPending = detail.is_pending;
  });
  session.addEventListener("change", () => show());
  panels.addEventListener("render", () => show());
  workspace.addEventListener("start", () => show(1));
  workspace.addEventListener("end", () => show(-1));
}

function startWhenMounted() {
  const cy = mountedCytoscape();
  if (cy && byId("context-menu")) start(cy);
  else requestAnimationFrame(startWhenMounted);
}

document.documentElement.dataset.theme = keptTheme();
startWhenMounted();
