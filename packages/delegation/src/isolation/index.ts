export { type ApplyOutcome, type ApplySpec, applyChanges } from "@understudy/changes";
export { type Copy, type CopySpec, createCopy, removeCopy } from "./copy.js";
export { COPY_LIMITS } from "./inventory.js";
