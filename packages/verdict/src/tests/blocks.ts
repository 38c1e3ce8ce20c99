import type { Language } from "./languages.js";
import type { Code } from "./tokens.js";

/** A case or a group of cases, as token positions, with its decorators. */
export interface Block {
  first: number;
  last: number;
  /** The token that names it. */
  nameAt: number;
}

export function findBlocks(code: Code, pattern: RegExp | undefined, extent: Language["extent"]): Block[] {
  const blocks = code.find(pattern).flatMap(({ first, last }) => {
    const block = EXTENTS[extent](code, first, last);
    return block ? [{ ...block, first: extent === "call" ? first : includeDecorators(code, first) }] : [];
  });
  // Several attributes can announce one function.
  return blocks.filter((block, at) => block.nameAt !== blocks[at - 1]?.nameAt);
}

type Extent = (code: Code, first: number, headEnd: number) => Omit<Block, "first"> | undefined;

const EXTENTS: Record<Language["extent"], Extent> = {
  call(code, _first, headEnd) {
    let last = headEnd;
    let nameAt = headEnd;
    while (code.text(last + 1) === "(" || (last === headEnd && code.text(last + 1).startsWith('"'))) {
      nameAt = last + 2;
      last = code.skip(last + 1);
    }
    // Without a title, `test.skip(condition)` is a statement about the test around it.
    const isStatement = /^(?:skip|fixme)$/.test(code.text(headEnd)) && !code.text(nameAt).startsWith('"');
    return isStatement ? undefined : { last, nameAt };
  },

  braces(code, first, headEnd) {
    let nameAt = headEnd;
    for (let at = first, steps = 0; steps < MAX_HEAD_STEPS; at = code.skip(at) + 1, steps++) {
      const text = code.text(at);
      if (text === "{" || text === ";") return { last: code.skip(at), nameAt };
      const isAnnotation = code.text(at - 2) === "@" || code.text(at - 2) === ".";
      if (text === "(" && nameAt === headEnd && at > headEnd + 1 && !isAnnotation && code.text(at - 1) !== ")")
        nameAt = at - 1;
    }
    return undefined;
  },

  indent(code, first, headEnd) {
    const own = code.tokens[first]?.indent ?? 0;
    let last = headEnd;
    while (last + 1 < code.tokens.length && (code.tokens[last + 1]?.indent ?? Infinity) > own)
      last = code.skip(last + 1);
    return { last, nameAt: headEnd };
  },
};

const MAX_HEAD_STEPS = 200;
const MODIFIER = /^(?:pub|public|private|final|abstract|static|internal|open)$/;

/** Steps back over `@name(…)`, `#[…]` and modifiers. */
function includeDecorators(code: Code, first: number): number {
  let start = first;
  for (;;) {
    let at = start - 1;
    const closer = code.text(at);
    if (MODIFIER.test(closer)) {
      start = at;
      continue;
    }
    if (closer === ")" || closer === "]") at = code.openerOf(at) - 1;
    if (closer !== "]") {
      while (code.text(at - 1) === ".") at -= 2;
      at--;
    }
    if (code.text(at) !== (closer === "]" ? "#" : "@")) return start;
    start = at;
  }
}
