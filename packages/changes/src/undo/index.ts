export { redoChanges, type UndoReport, type UndoSpec, undoChanges } from "./undo.js";
