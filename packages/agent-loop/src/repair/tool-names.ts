import type { Fields } from "@understudy/base";
import { foldName } from "../schema/fields.js";
import type { Tool } from "../tool.js";

/** The offered tool that a call means, with the fields that are left for it. */
export function resolveTool(
  given: string,
  fields: Fields,
  offered: readonly Tool[],
): { tool: Tool; fields: Fields } | undefined {
  const folded = foldName(given).replace(/^functions?[.:]/, "");
  const named = offered.find(({ name }) => name === given) ?? offered.find(({ name }) => foldName(name) === folded);
  if (named) return { tool: named, fields };
  for (const tool of offered) {
    for (const alias of tool.aliases?.names ?? []) {
      const { name, when } = typeof alias === "string" ? { name: alias, when: {} } : alias;
      if (foldName(name) !== folded || Object.entries(when).some(([key, value]) => fields[key] !== value)) continue;
      return { tool, fields: Object.fromEntries(Object.entries(fields).filter(([key]) => !Object.hasOwn(when, key))) };
    }
  }
  return undefined;
}
