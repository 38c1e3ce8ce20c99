const SENTENCE_END = /[\p{Sentence_Terminal}:：]["'”’)*_]*$/u;
const LIST_OR_TABLE = /^\s*(?:[-*+•] |\d+\\?[.)] |\||> )/;
const CODE_SHAPE = /[{;\\([]$|^[})\]]|^(?:\$|>>>|\/\/|#!|@\w)|^[\w.$[\]"'-]+ ?[-+:]?=|^[\w.$]+\(.*\)$| (?:&&|\|\||=>) /;
const CODE_OPENING =
  /^(?:def|class|if|elif|else|for|while|with|try|except|import|from)\b.*:$|^(?:FROM|RUN|COPY|ENV|CMD|WORKDIR|EXPOSE|SELECT) |^\[[\w. "-]+\]$|^[A-Z][a-z]+-[A-Z]\w+ /;
const COMMENT_OR_PROMPT = /^(?:#|\/[/*]|\$ |>>>|-- )/;
const PLAIN_WORD = /^[("“‘*]*\p{L}[\p{L}\p{M}'’-]*[)"”*.,:;!?]*$/u;
const SAMPLE_CHARS = 300;

export const endsSentence = (text: string) => SENTENCE_END.test(text.trimEnd().slice(-8));

export const isListOrTable = (line: string) => LIST_OR_TABLE.test(line);

/** Whether a line reads as program text or a command. A judgement for pages whose code has no fences. */
export function looksLikeCode(line: string): boolean {
  if (isListOrTable(line)) return false;
  if (/^(?: {2}|\t)/.test(line)) return true;
  const trimmed = line.trim();
  if (CODE_OPENING.test(trimmed) || /^[a-z_][\w-]*:$/.test(trimmed)) return true;
  if (endsSentence(trimmed) && / |\P{ASCII}/u.test(trimmed) && !/ \.+$/.test(trimmed)) return false;
  return CODE_SHAPE.test(trimmed) || (/^[a-z_./~]/.test(trimmed) && trimmed.length < 160);
}

/** Whether a paragraph reads as sentences, however it is wrapped or indented. */
export function looksLikeProse(paragraph: string): boolean {
  const trimmed = paragraph.trim();
  const opening = trimmed.slice(0, SAMPLE_CHARS);
  if (COMMENT_OR_PROMPT.test(opening) || CODE_OPENING.test(opening.split("\n", 1)[0] ?? "")) return false;
  if (/[。，、；]/.test(opening) && !/[{};=]/.test(opening)) return true;
  const words = opening.split(/\s+/);
  let wanted = endsSentence(trimmed) ? words.length / 3 : Math.max(12, words.length * 0.8);
  return wanted <= words.length && words.some((word) => PLAIN_WORD.test(word) && --wanted <= 0);
}
