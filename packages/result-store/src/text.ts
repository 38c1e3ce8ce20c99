export { clipText, fitJson, fitText, jsonChars, largestPassing } from "./text/budget.js";
export { countCodePoints, sliceCodePoints } from "./text/code-points.js";
export { type TextPage, toPage } from "./text/page.js";
