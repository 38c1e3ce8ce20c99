import { clipText, jsonChars } from "../text/budget.js";
import { memberNameOf, nameOf } from "./definition-names.js";
import { type Definition, findDefinitions } from "./definitions.js";
import { headingLabel } from "./heading-label.js";
import { findHeadings, type Headings, headingBefore } from "./headings.js";
import { mapOffsets, type OffsetMap } from "./offsets.js";
import { type Stretch, stretchAt } from "./stretch.js";

/**
 * Says which strings of a JSON value are text to be searched. If `text` differs from what was saved,
 * `encode` must turn any slice of it back.
 */
export type TextReader = (
  key: string,
  saved: string,
) => { text: string; encode?: (slice: string) => string } | undefined;

/** One searchable string. `url` and `title` are its siblings of those names. */
export type Part = OffsetMap & {
  text: string;
  headings: Headings;
  /** Found on first use. */
  definitions(): Definition[];
  url?: string;
  title?: string;
};

export type Region = Stretch & { part: Part };

/** The readable strings of a JSON value, placed within `JSON.stringify(value)`. */
export type Document = { value: object; totalChars: number; parts: Part[] };

/** Where a piece of text is. `entry` names the definition around it; `offset` counts code points of the saved JSON. */
export type Citation = { heading: string; entry?: string; offset: number; url?: string };

const MAX_TITLE_CHARS = 120;

export function openDocument(value: object, read: TextReader): Document {
  const parts: Part[] = [];

  /** Returns the offset just past the value. */
  const walk = (node: unknown, start: number, key: string, parent: object): number => {
    if (typeof node === "string") {
      const readable = read(key, node);
      if (!readable) return start + jsonChars(node);
      const { text, encode } = readable;
      const offsets = mapOffsets(text, start + 1, encode);
      const [url, title] = [sibling(parent, "url"), sibling(parent, "title")];
      const headings = findHeadings(text);
      let found: Definition[] | undefined;
      const definitions = () => (found ??= findDefinitions(text, headings));
      parts.push({ ...offsets, text, headings, definitions, url, title });
      return offsets.end + 1;
    }
    if (typeof node !== "object" || node === null) return start + JSON.stringify(node).length;
    const members = Object.entries(node).filter(([, member]) => member !== undefined);
    let offset = start;
    for (const [name, member] of members) {
      offset = walk(member, offset + 1 + (Array.isArray(node) ? 0 : jsonChars(name) + 1), name, node);
    }
    return offset + (members.length === 0 ? 2 : 1);
  };

  return { value, parts, totalChars: walk(value, 0, "", value) };
}

export function cite(part: Part, index: number): Citation {
  const start = part.headings.starts[headingBefore(part.headings, index)];
  const heading = start === undefined ? clipText(MAX_TITLE_CHARS, part.title ?? "") : headingLabel(part.text, start);
  const entry = entryAround(part, index);
  const { url } = part;
  return { heading, ...(entry && { entry }), offset: part.offsetAt(index), ...(url !== undefined && { url }) };
}

/** Text that starts with its own terms needs only the name of what holds it. */
function entryAround({ definitions }: Part, index: number): string | undefined {
  const inner = stretchAt(definitions(), index);
  if (!inner) return undefined;
  const outer = inner.parent && nameOf(inner.parent);
  return inner.start === index ? outer : (memberNameOf(inner) ?? (inner.parent ? outer : nameOf(inner)));
}

function sibling(parent: object, key: string): string | undefined {
  const value: unknown = Reflect.get(parent, key);
  return typeof value === "string" ? value : undefined;
}
