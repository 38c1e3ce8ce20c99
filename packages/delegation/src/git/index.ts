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
export { hasGitEntry, workTreeOf } from "./locate.js";
export { isBlob, isCheckoutOf, readBlobs } from "./objects.js";
export { listWorktrees, trackedSecrets } from "./queries.js";
export { type Environment, findGit, type Git } from "./run.js";
export { createShadow, throughShadow } from "./shadow.js";
export { listConverted, listTracked } from "./tracked.js";
