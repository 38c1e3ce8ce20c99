const REFUSAL_CODES = [
  "invalid_path",
  "outside_workspace",
  "secret_path",
  "vcs_internals",
  "protected_path",
  "dependency_path",
  "out_of_scope",
  "invalid_scope",
  "invalid_command",
  "shell_syntax",
  "program_not_allowed",
  "subcommand_not_allowed",
  "option_not_allowed",
] as const;

export type RefusalCode = (typeof REFUSAL_CODES)[number];

export const isRefusalCode = (code: string | undefined): boolean => REFUSAL_CODES.some((each) => each === code);

export interface Refusal {
  ok: false;
  code: RefusalCode;
  message: string;
}

export type Verdict = { ok: true } | Refusal;

export function refuse(code: RefusalCode, reason: string): Refusal {
  return { ok: false, code, message: `Refused: ${reason}` };
}

const MAX_QUOTED_CHARS = 160;

/** The caller's text as it may appear in a message: short, and with control characters escaped. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED_CHARS ? `${text.slice(0, MAX_QUOTED_CHARS).toWellFormed()}…` : text);
}
