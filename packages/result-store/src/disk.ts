export { ioFailure } from "./disk/io-failure.js";
export { acquireLock, type LockOptions } from "./disk/lock.js";
export { replaceFile } from "./disk/replace-file.js";
export { type SweepOptions, sweepFolder } from "./disk/sweep.js";
export type { StoreErrorCode, StoreFailure, StoreOutcome } from "./outcome.js";
