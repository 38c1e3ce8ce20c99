import type { Place } from "../document/document.js";
import { clipText, fitText, jsonChars } from "../text/budget.js";

export type Excerpt = { text: string } & Place;

const MIN_TEXT_CHARS = 60;

/** Cuts an excerpt down to `budget` code points of JSON. A URL is whole or absent; the offset still names its source. */
export function fitExcerpt({ text, heading, offset, url }: Excerpt, budget: number): Excerpt {
  const place = { heading: clipText(Math.floor(budget / 4), heading), offset };
  const hasRoomForUrl = url !== undefined && jsonChars({ text: "", ...place, url }) + MIN_TEXT_CHARS <= budget;
  return fitText(budget, text, (opening) => ({ text: opening, ...place, ...(hasRoomForUrl && { url }) }));
}
