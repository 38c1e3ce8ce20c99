import { abbreviate } from "@understudy/base";
import { readComplaint } from "./complaint.js";
import { type ApiFailure, permanent, proxyRefused, transient } from "./failure.js";
import { fieldsOf } from "./json.js";

const MAX_QUOTE_CHARS = 400;

const CONTENT_REFUSAL = /Content Exists Risk|content[ _](filter|management|policy)|inappropriate content/i;
const UNKNOWN_MODEL =
  /supported API model names|model not exist|(unknown|invalid|not a valid) model|\bmodel\b.*(not found|not exist)/i;

export function quoteRefusal(status: number | undefined, complaint: string): string {
  const parts = [status ? `HTTP ${status}` : "", abbreviate(complaint, MAX_QUOTE_CHARS)];
  return parts.filter(Boolean).join(": ") || "no reason given";
}

/** Turns an error reply into advice. DeepSeek's `code` field is the same for most errors, so the status decides. */
export function explainError(status: number, body: string, apiKey: string): ApiFailure {
  const complaint = readComplaint(body, apiKey);
  return { ...classify(status, complaint, quoteRefusal(status, complaint)), status, complaint };
}

/** For an `error` object that arrives under status 200. Gateways put the status they were given in its `code`. */
export function explainEmbeddedError(error: unknown, apiKey: string): ApiFailure {
  const { code, type } = fieldsOf(error);
  const complaint = readComplaint(error, apiKey);
  const refused = type === "invalid_request_error" || CONTENT_REFUSAL.test(complaint);
  const status = Number(code) >= 400 && Number(code) < 600 ? Number(code) : refused ? 400 : 500;
  return { ...classify(status, complaint, quoteRefusal(undefined, complaint)), complaint };
}

function classify(status: number, said: string, detail: string): ApiFailure {
  const because = (cause: string, advice: string) => `${cause} (${detail}). ${advice}`;
  if (status < 400) {
    const advice =
      "Redirects are refused so that the key reaches no other host: set the base URL to the final address.";
    return permanent("redirect_refused", `The endpoint answered with a redirect (HTTP ${status}). ${advice}`);
  }
  switch (status) {
    case 401:
      // The service's own words are left out, because they echo the end of the key.
      return permanent(
        "unauthorized",
        "The API key was rejected (HTTP 401). Check that it is complete, still active and meant for this base URL.",
      );
    case 402:
      return permanent("insufficient_balance", because("The account has no balance", "Top it up and try again."));
    case 403:
      return permanent("forbidden", because("The service forbids this request", "Check what the key may access."));
    case 407:
      return proxyRefused();
    case 408:
      return transient("timeout", because("The request was sent too slowly", "Check the network and try again."));
    case 413:
      return permanent("too_large", because("The request is too large", "Send less at once."));
    case 429:
      return transient("rate_limited", because("Rate limit reached", "Wait, or run fewer requests at once."));
  }
  if (status >= 500) return transient("server_error", because("The service failed", "Try again later."));
  if (CONTENT_REFUSAL.test(said)) {
    const advice = "The same text would be refused again: reword the request or leave out what set it off.";
    return permanent("content_refused", because("The service refused the content", advice));
  }
  if (UNKNOWN_MODEL.test(said)) {
    return permanent("unknown_model", because("The model is unknown", "Set `model` to one that the endpoint lists."));
  }
  if (status === 404) return permanent("not_found", because("The endpoint has no such route", "Check the base URL."));
  return permanent("invalid_request", because("The service rejected the request", "Correct the value that it names."));
}
