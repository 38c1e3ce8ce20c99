import { fromMarkdown } from "mdast-util-from-markdown";
import { clipText } from "../text/budget.js";
import { lineAt } from "./headings.js";

type MarkdownNode = ReturnType<typeof fromMarkdown>["children"][number];

const MAX_LABEL_CHARS = 120;
const INLINE_MARKUP = /[\\`]|\]\(|^\*\*|&#?\w+;/;

/** A heading's line without its markers and without the permalink sign that some sites leave at its end. */
export function headingSource(text: string, start: number): string {
  return lineAt(text, start)
    .replace(/^#{1,6}[ \t]+/, "")
    .trim()
    .replace(/(?: #+|(?<!\b[CF])\\?#|¶|§)$/, "")
    .trimEnd();
}

/** A heading as plain, short text. */
export function headingLabel(text: string, start: number): string {
  const source = headingSource(text, start);
  const markdown = `# ${source}`;
  const plain = (node: MarkdownNode): string => {
    if ("value" in node) return node.value;
    const written = markdown.slice(node.position?.start.offset, node.position?.end.offset);
    // In a heading, `__init__` and `*args, *rest` are names far more often than emphasis.
    if (node.type === "emphasis" || (node.type === "strong" && written.startsWith("_"))) return written;
    return "children" in node ? node.children.map(plain).join("") : "";
  };
  const label = INLINE_MARKUP.test(source) ? fromMarkdown(markdown).children.map(plain).join("") : source;
  return clipText(MAX_LABEL_CHARS, label.trim());
}
