export type { FileChange } from "./change.js";
export { type Journal, type JournalSpec, openJournal } from "./journal.js";
export { CHANGE_LIMITS } from "./limits.js";
export { type ChangeSet, readChanges } from "./read/change-set.js";
export { recoverJournal } from "./recover.js";
