import { clipText, jsonChars, largestPassing } from "@understudy/result-store/text";
import type { WebFailure } from "../reply.js";

export type Note = string | false | undefined;

/** No list of names takes more of a reply than this. */
const LIST_CHARS = 80;
/** Notes take at most this share of a reply. */
const NOTE_SHARE = 0.3;

/** The `note` field, to be spread into a reply of `budget` code points. Earlier notes outlast later ones. */
export function noteField(notes: Note[], budget: number): { note?: string } {
  const note = clipText(Math.floor(budget * NOTE_SHARE), notes.filter(Boolean).join(" "));
  return note === "" ? {} : { note };
}

/** As many of the names as fit, and how many more there are. */
export function listNote(label: string, names: readonly string[] = []): Note {
  if (names.length === 0) return false;
  const opening = (count: number) => names.slice(0, count).join(", ");
  const shown = Math.max(
    1,
    largestPassing(names.length, (count) => jsonChars(opening(count)) <= LIST_CHARS),
  );
  const more = shown < names.length ? ` and ${names.length - shown} more` : "";
  return `${label}: ${clipText(LIST_CHARS, opening(shown))}${more}.`;
}

export const unknownArgumentsNote = ({ unknown_arguments }: { unknown_arguments?: string[] }) =>
  listNote("Ignored unknown arguments", unknown_arguments);

export function unsavedNote({ code }: WebFailure): string {
  const cause = code === "STORE_QUOTA" ? "is full" : "cannot be written";
  return `The rest was not saved: the archive ${cause} (${code}).`;
}
