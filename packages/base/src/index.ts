export { type CallOrder, createCallOrder } from "./call-order.js";
export { DISCARDED_PREFIX, measureEntry, removeEntry } from "./disk/entries.js";
export {
  ancestorsOf,
  entryAt,
  holdsHome,
  ifReachable,
  isWithin,
  namesIn,
  outermost,
  realPathOf,
  relativeName,
  statOf,
  textOf,
} from "./disk/host-paths.js";
export { ioFailure } from "./disk/io-failure.js";
export { readJson } from "./disk/read-json.js";
export { clearPath, removeTree } from "./disk/remove-tree.js";
export { replaceFile, setMode, setOwner } from "./disk/replace-file.js";
export { hasSettled } from "./disk/settled.js";
export { type SweepOptions, sweepFolder } from "./disk/sweep.js";
export {
  catchDiskErrors,
  describeSystemError,
  errorCode,
  ignoreMissing,
  isMissing,
  isSystemError,
} from "./disk/system-errors.js";
export { acquireLock, type LockOptions } from "./locks/lock.js";
export { BEACON_SUFFIX, isOwnerAlive, markAsOwned } from "./locks/owner.js";
export { type Failure, failure, type Outcome } from "./outcome.js";
export { forEachPaced } from "./pace.js";
export { type Environment, findProgram, isProgram, programIn, searchPathOf } from "./programs/find-program.js";
export { fieldsOf, findGit, type Git, inheritedBy, NO_FILE_MONITOR, runGit } from "./programs/git.js";
export { gitFolderOf, workTreeOf } from "./programs/git-folders.js";
export { abbreviate, keepHead, keepHeadAndTail } from "./text/cut.js";
export { type Fields, isFields, parseJson } from "./text/json.js";
export { addsOmissionMarker, omissionMarker } from "./text/marker.js";
