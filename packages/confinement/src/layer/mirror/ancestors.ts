import { parentOf } from "../../project/project.js";

/** The nearest of the path and its folders that passes the test. The top is not tried. */
export function closest(path: string, passes: (path: string) => boolean): string | undefined {
  for (let at = path; at; at = parentOf(at)) if (passes(at)) return at;
  return undefined;
}

export const liesIn = (path: string, places: { has(path: string): boolean; size: number }): boolean =>
  places.size > 0 && closest(path, (at) => places.has(at)) !== undefined;
