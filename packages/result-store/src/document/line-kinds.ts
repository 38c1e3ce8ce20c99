const SENTENCE_END = /[\p{Sentence_Terminal}:：]["'”’)*_]*$/u;
const LIST_OR_TABLE = /^\s*(?:[-*+•] |\d+\\?[.)] |\||> )/;
const CODE_SHAPE = /[{;\\([]$|^[})\]]|^(?:\$|>>>|\/\/|#!|@\w)|^[\w.$[\]"'-]+ ?[-+:]?=|^[\w.$]+\(.*\)$| (?:&&|\|\||=>) /;
const CODE_OPENING =
  /^(?:def|class|if|elif|else|for|while|with|try|except|import|from)\b.*:$|^(?:FROM|RUN|COPY|ENV|CMD|WORKDIR|EXPOSE|SELECT) |^\[[\w. "-]+\]$|^[A-Z][a-z]+-[A-Z]\w+ /;

/** Whether a line reads as program text or a command. A judgement for pages whose code has no fences. */
export function looksLikeCode(line: string): boolean {
  if (LIST_OR_TABLE.test(line)) return false;
  if (/^(?: {2}|\t)/.test(line)) return true;
  const trimmed = line.trim();
  if (CODE_OPENING.test(trimmed) || /^[a-z_][\w-]*:$/.test(trimmed)) return true;
  if (SENTENCE_END.test(trimmed.slice(-8)) && / |\P{ASCII}/u.test(trimmed) && !/ \.+$/.test(trimmed)) return false;
  return CODE_SHAPE.test(trimmed) || (/^[a-z_./~]/.test(trimmed) && trimmed.length < 160);
}
