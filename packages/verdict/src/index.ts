export { type CitationLookup, findInventedCitations } from "./citations.js";
export { type CheckOutcome, type Judgement, judgeWork, type Work } from "./judge-work.js";
export { summarizeCheck } from "./summarize-check.js";
