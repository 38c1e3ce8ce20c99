import { readFileSync, statSync } from "node:fs";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { type Fields, failure, type Outcome } from "@understudy/base";
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";

const MAX_CONFIG_BYTES = 1024 * 1024;

const NOT_UNICODE = "it is not valid UTF-8, or UTF-16 with a byte order mark. Save it as UTF-8.";

function repeatedKey(node: Node, parents = ""): string | undefined {
  const seen = new Set<string>();
  for (const property of node.type === "object" ? (node.children ?? []) : []) {
    const [key, value] = property.children ?? [];
    const name = parents + key?.value;
    const repeated = seen.has(name) ? name : value && repeatedKey(value, `${name}.`);
    if (repeated) return repeated;
    seen.add(name);
  }
  return undefined;
}

/** The parser's own messages are codes, and the text around the fault is not shown because it may be the key. */
function syntaxProblem(text: string, { error, offset }: ParseError): string {
  const lines = text.slice(0, offset).split("\n");
  const cause = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, " $&");
  const hint = /Escape|Unicode/.test(cause)
    ? "Double each backslash in a path"
    : "Use JSON, with straight double quotes";
  return `${cause.toLowerCase()} at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}. ${hint}.`;
}

function parseConfig(text: string): Outcome<{ values: Fields }> {
  // UTF-16 without a mark passes as UTF-8 with a NUL beside each letter.
  if (text.includes("\0")) return failure("bad_config", NOT_UNICODE);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) return failure("bad_config", syntaxProblem(text, errors[0]));
  if (!tree) return { ok: true, values: {} };
  if (tree.type !== "object") return failure("bad_config", "it must hold one JSON object.");
  const repeated = repeatedKey(tree);
  if (repeated) return failure("bad_config", `the key ${repeated} is given twice. Keep one.`);
  return { ok: true, values: getNodeValue(tree) };
}

/** JSON with comments and trailing commas. */
export function readConfigFile(file: string): Outcome<{ values: Fields }> {
  const fault = (problem: string) => failure("bad_config", `Config file ${file}: ${problem}`);
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return fault("it is not a regular file.");
    if (stats.size > MAX_CONFIG_BYTES) return fault(`it is over the limit of ${MAX_CONFIG_BYTES} bytes.`);
    const bytes = readFileSync(file);
    const parsed = parseConfig(new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes));
    return parsed.ok ? parsed : fault(parsed.message);
  } catch (error) {
    if (error instanceof TypeError) return fault(NOT_UNICODE);
    return fault(
      `it cannot be read (${error instanceof Error ? error.message : error}). Check the path and its rights.`,
    );
  }
}
