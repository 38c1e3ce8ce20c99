import { type Fields, isFields, parseJson } from "@understudy/base";

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function parseFields(json: string): Fields | undefined {
  const value = parseJson(json);
  return isFields(value) ? value : undefined;
}

/** The service rejects a whole request for one lone surrogate. */
export function toWellFormedJson(value: unknown): string {
  return JSON.stringify(value, (_key, item) => (typeof item === "string" ? item.toWellFormed() : item));
}
