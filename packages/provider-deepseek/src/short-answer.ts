export { createShortAnswerer, type ShortAnswer, type ShortQuestion } from "./web/short-answer.js";
