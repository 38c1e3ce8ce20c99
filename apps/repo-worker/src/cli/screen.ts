import { styleText } from "node:util";
import { forTerminal } from "@understudy/mcp-kit/terminal";

type Style = Parameters<typeof styleText>[0];

/** Foreign text is made safe before any colour of ours is added. */
export function paint(style: Style | undefined, text: string): string {
  const safe = forTerminal(text);
  return style && process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, safe) : safe;
}

export const printLines = (lines: readonly string[]) => void process.stdout.write(`${lines.join("\n")}\n`);
export const printJson = (value: object) => printLines([forTerminal(JSON.stringify(value, null, 2))]);
export const printProblem = (text: string) => void process.stderr.write(`${forTerminal(text)}\n`);

/** One line on stderr that redraws itself. Nothing when stderr is not a terminal. */
export function showStatus(text: string): void {
  const { stderr } = process;
  if (!stderr.isTTY) return;
  // With wrapping off, the terminal itself clips the line, wide characters included.
  stderr.write(`\r\x1b[2K\x1b[?7l${forTerminal(text).replace(/\s+/g, " ")}\x1b[?7h`);
}
