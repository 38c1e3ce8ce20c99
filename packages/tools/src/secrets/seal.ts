import { type Failure, failure, type Outcome } from "@understudy/base";
import { addsPlaceholder, PLACEHOLDER, replaceSpans } from "@understudy/policy";
import { decode } from "../text/decode.js";
import type { Files } from "../workspace/files.js";

/**
 * A stand-in is four unpaired surrogates that spell a number. No well-formed text holds one, or any part of one,
 * so an edit can neither probe nor split a hidden value.
 */
const STAND_IN = /\udfff[\udc00-\udcff]{3}/g;
const standIn = (number: number): string =>
  String.fromCharCode(0xdfff, ...[16, 8, 0].map((shift) => 0xdc00 + ((number >> shift) & 0xff)));

/** A file's text, ready to be changed without its secrets being touched or lost. */
export interface Sealed {
  /** With a stand-in for each secret. */
  text: string;
  /** Turns this file's placeholders in what the model wrote into stand-ins. Any other is left as it is. */
  seal(written: string): string;
  /** A sealed text as the model sees it. */
  show(sealed: string): string;
  /** The text to store for a sealed one, and how the model will see it. */
  restore(sealed: string): Outcome<{ text: string; masked: string }>;
}

export function sealSecrets({ redactor, memory }: Files, path: string, original: string): Sealed {
  const spans = redactor.find(original, path);
  // A value that one edit takes out, the next may put back.
  const values = new Set([
    ...(memory.secrets.get(path) ?? []),
    ...spans.map(({ start, end }) => original.slice(start, end)),
  ]);
  if (values.size > 0) memory.secrets.set(path, values);
  const standIns = new Map([...values].map((value, number) => [value, standIn(number)]));
  const byStandIn = new Map([...standIns].map(([value, sealed]) => [sealed, value]));
  const byPlaceholder = new Map([...standIns].map(([value, sealed]) => [redactor.placeholder(value), sealed]));
  const sealValue = (value: string) => standIns.get(value) ?? value;
  const sealValues = (text: string) => replaceSpans(text, redactor.find(text, path), sealValue);
  const unseal = (sealed: string, spell: (value: string) => string) =>
    sealed.replace(STAND_IN, (found) => {
      const value = byStandIn.get(found);
      return value === undefined ? found : spell(value);
    });
  const show = (sealed: string) => unseal(sealed, redactor.placeholder);

  return {
    text: replaceSpans(original, spans, sealValue),
    seal: (written) => sealValues(written).replace(PLACEHOLDER, (found) => byPlaceholder.get(found) ?? found),
    show,
    restore(sealed) {
      const text = unseal(sealed, (value) => value);
      if (addsPlaceholder(original, text)) return foreignPlaceholder(path);
      const visible = show(sealed);
      if (redactor.maskFile(text, path) === visible) return { ok: true, text, masked: visible };
      // The model has written a literal of its own, which is no secret from it.
      redactor.disclose(visible, path);
      const masked = redactor.maskFile(text, path);
      if (masked === visible) return { ok: true, text, masked };
      // A value that has lost the name which gave it away is known by itself from now on.
      const uncoveredIn = (shown: string) =>
        [...values].filter((value) => shown.includes(value) && !visible.includes(value));
      redactor.learn(uncoveredIn(masked));
      const again = redactor.maskFile(text, path);
      if (uncoveredIn(again).length === 0) return { ok: true, text, masked: again };
      return failure("edits_mask", "Refused: that would uncover a hidden value. Leave the text next to it as it is.");
    },
  };
}

export const foreignPlaceholder = (path: string): Failure =>
  failure(
    "writes_mask",
    `Refused: the text holds a [masked-secret…] that stands for no value in ${path}. One can only go back, unchanged, into the file that it came from; Read that file again if it has changed. Elsewhere, refer to the setting that holds the value.`,
  );

/** Whether a file's new bytes hold a placeholder that its old ones did not, as when a command stores masked text. */
export const storesPlaceholder = (before: Uint8Array | undefined, after: Uint8Array): boolean =>
  addsPlaceholder(before ? decode(before) : "", decode(after));
