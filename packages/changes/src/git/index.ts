export type { Environment } from "@understudy/base";
export { findGit, type Git, hasGitEntry, workTreeOf } from "@understudy/base";
export { checkedOutSince, type HeadMark, markHead } from "./checkouts.js";
export {
  type FrozenIndex,
  freezeIndex,
  listStale,
  type StaleEntry,
  sizesOnDisk,
  throughFrozen,
} from "./frozen-index.js";
export { type Candidate, listIgnoredFiles, matchIgnoreRules } from "./ignore.js";
export { isBlob, isCheckoutOf, readBlobs } from "./objects.js";
export { createShadow, throughShadow } from "./shadow.js";
export { listConverted, listTracked } from "./tracked.js";
