export interface Token {
  /** A string literal is `"` followed by its contents, whichever quotes it had. */
  text: string;
  /** The column, if the token is the first on its line. */
  indent?: number | undefined;
  /** For a bracket, the index of the one that pairs with it. */
  partner?: number | undefined;
  /** The innermost bracket that is open here. */
  inside?: string | undefined;
}

export interface Lexicon {
  comment: RegExp;
  string: RegExp;
}

/** Code without comments or layout, so that reformatting changes nothing and commenting out is deleting. */
export class Code {
  readonly tokens: Token[] = [];
  /** The tokens joined by spaces, with each string emptied to `"`. Patterns are written against this. */
  private readonly outline: string;
  private readonly tokenAt = new Map<number, number>();

  constructor(source: string, { comment, string }: Lexicon) {
    const pattern = new RegExp(
      String.raw`(${comment.source})|(${string.source})|[\p{L}\p{N}_$]+|=>|:=|\+\+|--|[=!]==?|\S`,
      "gu",
    );
    const open: number[] = [];
    const parts: string[] = [];
    let end = 0;
    let offset = 0;
    let indent: number | undefined = 0;
    for (const match of source.matchAll(pattern)) {
      const gap = source.slice(end, match.index);
      end = match.index + match[0].length;
      if (gap.includes("\n")) indent = gap.length - gap.lastIndexOf("\n") - 1;
      if (match[1] !== undefined) continue;
      const text = match[2] === undefined ? match[0] : `"${contentsOf(match[0])}`;
      if (isCloser(text) && parts.at(-1) === ",") {
        // A trailing comma is layout.
        this.tokens.pop();
        parts.pop();
        offset -= 2;
      }
      const partner = isCloser(text) ? open.pop() : undefined;
      const opener = this.tokens[partner ?? -1];
      if (opener) opener.partner = this.tokens.length;
      const token: Token = { text, indent, partner, inside: this.tokens[open.at(-1) ?? -1]?.text };
      if (isOpener(text)) open.push(this.tokens.length);
      const part = match[2] === undefined ? text : '"';
      this.tokenAt.set(offset, this.tokens.length);
      this.tokens.push(token);
      parts.push(part);
      offset += part.length + 1;
      indent = undefined;
    }
    this.outline = `${parts.join(" ")} `;
  }

  /** The first and last token of each match that begins and ends with a whole token. */
  find(pattern: RegExp | undefined): { first: number; last: number }[] {
    if (!pattern) return [];
    return [...this.outline.matchAll(new RegExp(`(?<![^ ])(?:${pattern.source})(?= )`, "g"))].map((match) => {
      const first = this.tokenAt.get(match.index) ?? 0;
      return { first, last: first + match[0].split(" ").length - 1 };
    });
  }

  text(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  /** The last token of the bracket group that opens at `at`, or `at` itself. */
  skip(at: number): number {
    return Math.max(at, this.tokens[at]?.partner ?? at);
  }

  openerOf(at: number): number {
    return Math.min(at, this.tokens[at]?.partner ?? at);
  }
}

export const isOpener = (text: string) => text === "(" || text === "[" || text === "{";
export const isCloser = (text: string) => text === ")" || text === "]" || text === "}";

function contentsOf(literal: string): string {
  // Formatters change the quotes inside a template's substitutions too.
  return (literal.startsWith("`") && literal.includes("${") ? literal.replaceAll("'", '"') : literal)
    .replace(/^(?:"""|'''|["'`])|(?:"""|'''|["'`])$/g, "")
    .replace(/\\(["'])/g, "$1")
    .replaceAll("\r\n", "\n");
}
