// Put the page together: every change to the editor is stored and then drawn.

import { Editor } from "../model/editor.mjs";
import { keepPlace } from "./bookmark.mjs";
import { ChainList } from "./chain_list.mjs";
import { ChainPanel } from "./chain_panel.mjs";
import { commandGroups } from "./commands.mjs";
import { Controls } from "./controls.mjs";
import { drawDock, watchDock } from "./dock.mjs";
import { focusText } from "./dom.mjs";
import { watchDragging } from "./dragging.mjs";
import { Keeper } from "./keeper.mjs";
import { sources } from "./page.mjs";
import { watchClicks, watchHovering } from "./pointer.mjs";
import { TextView } from "./text.mjs";
import { drawToolbar, watchToolbar } from "./toolbar.mjs";

const editor = new Editor(sources);
const keeper = new Keeper(editor);
const controls = new Controls(editor, commandGroups(editor, keeper));
const [text, panel, list] = [new TextView(editor), new ChainPanel(editor), new ChainList(editor)];

function update() {
  keeper.keep();
  controls.draw();
  drawToolbar(editor);
  drawDock(editor);
  text.draw();
  panel.draw();
  list.draw();
}

editor.listeners.push(update);
watchToolbar(editor, keeper);
watchDock(editor);
watchClicks(editor, text);
watchHovering(editor, text);
watchDragging(editor, text);
update();
focusText();
keepPlace(editor, keeper.store, text);
