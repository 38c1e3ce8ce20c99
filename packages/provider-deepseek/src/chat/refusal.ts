import { quoteRefusal } from "../http/explain-error.js";
import { type ApiFailure, type FailureCode, permanent } from "../http/failure.js";

const CONTEXT_OVERFLOW = new RegExp(
  [
    String.raw`context[ _-]?(length|window|size|limit|overflow)|(maximum|available|exceeds? the) context\b`,
    "max_(seq|model|req_input)_len|max_(prompt|input)_tokens|max(imum)? (model|prompt|sequence|allowed input|allowed) length",
    String.raw`\b(prompts?|inputs?|messages|conversation)\b[^.]{0,60}\b(too long|too many tokens|exceed(s|ed)? (the )?(max|limit))`,
    // A count of the tokens that were sent, and a limit that it passes.
    String.raw`\b((prompt|input)[ _]tokens?|tokens in the (request|prompt|input|messages))\b[^.]{0,60}\b(exceed|too (large|high))`,
    String.raw`\b(prompt|input)s?\b[^.]{0,30}\b(less|fewer) than \d+ tokens`,
    "range of input length|reduce the length of the (messages|input|prompt)|(?<!output |completion )token limit|too many tokens",
    String.raw`message tokens|tokens \+ .?max_new_tokens`,
    "(上下文|输入|prompt).{0,20}(超长|过长|超过|超出)|(超过|超出).{0,20}(上下文|最大长度)",
    "(длин|размер|окн|лимит).{0,3} контекста",
  ].join("|"),
  "i",
);

/** An endpoint's names for the cap on a reply. */
export const OUTPUT_CAP = /max[_ ]?(completion|output|new|total)?[_ ]?tokens|maximum (output |completion )?tokens/i;

/** Gateways pass a refusal on under a status of their own, such as 500 or 502. */
const MAY_BE_REFUSAL: readonly FailureCode[] = ["invalid_request", "server_error", "not_found", "unknown_model"];

/** What a complaint is about, with the setting that decides it. */
const SETTINGS: readonly (readonly [RegExp, string])[] = [
  [OUTPUT_CAP, "Set `provider.max_output_tokens` to a value that this endpoint accepts."],
  [
    /support tool|tool.choice\W* requires|(tools?|function) ?(use|call\w*)? (is|are) not supported/i,
    "The worker needs tool calls: turn them on at the endpoint, or set `model` to one that has them.",
  ],
  [/reasoning[_ ](effort|value)|support thinking/i, "Unset `effort`, or set it to a level that this endpoint accepts."],
  [/temperature/i, "Set `provider.temperature` to a value that this endpoint accepts."],
];

/** Reads a failure of the chat route by its words, since each endpoint has its own status and code for the same cause. */
export function explainRefusal(failure: ApiFailure): ApiFailure {
  const { code, status, complaint = "" } = failure;
  const reworded = (newCode: FailureCode, cause: string, advice: string): ApiFailure => ({
    ...failure,
    ...permanent(newCode, `${cause} (${quoteRefusal(status, complaint)}). ${advice}`),
  });
  const refusal = MAY_BE_REFUSAL.includes(code) && !/rate.?limit|per minute/i.test(complaint);
  // A shorter history is the cure for an oversized body too.
  if (status === 413 || (refusal && CONTEXT_OVERFLOW.test(complaint))) {
    const advice =
      "Lower `budgets.max_context_tokens` or `provider.max_output_tokens`, or give the model a larger window.";
    return reworded("context_overflow", "The conversation does not fit the model's context", advice);
  }
  const advice = refusal ? SETTINGS.find(([subject]) => subject.test(complaint))?.[1] : undefined;
  return advice ? reworded("invalid_request", "The service rejected the request", advice) : failure;
}
