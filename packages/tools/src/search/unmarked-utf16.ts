import { closeSync, constants, openSync, readSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { forEachPaced, ifReachable } from "@understudy/base";
import { decode } from "../text/decode.js";
import type { Files } from "../workspace/files.js";
import { WITHOUT_MEDIA } from "./find-lines.js";
import { listMatching } from "./list-files.js";
import { noticeOf } from "./notices.js";
import type { Pass } from "./passes.js";

const BYTE_ORDERS = ["utf-16le", "utf-16be"];
const SAMPLE_BYTES = 2000;
/** Finding the files takes a second search, so its answer is kept for this many times as long as it took. */
const KEPT_FOR = 100;

const latest = new WeakMap<Files, { area: string; until: number; notices: string[] }>();

/** Names the files of a search that are UTF-16 without a byte order mark, in which no pattern can match. */
export async function unmarkedUtf16Notice(
  files: Files,
  passes: readonly Pass[],
  include?: string,
  signal?: AbortSignal,
) {
  // The search itself starts first, and runs meanwhile.
  await setImmediate();
  const mayBeUnmarked = (file: string) => ifReachable(() => byteOrderOf(file)) !== undefined;
  if (passes.every(({ within }) => within && !within.some(mayBeUnmarked))) return [];
  const area = JSON.stringify([include, passes.map(({ args }) => args)]);
  const began = performance.now();
  const kept = latest.get(files);
  if (kept?.area === area && began < kept.until) return kept.notices;
  // Ripgrep decodes a file that has the mark, so a NUL is left only in the others.
  const listed = await listMatching(files, passes, ["--text", ...WITHOUT_MEDIA, String.raw`--regexp=\x00`], signal);
  if (!listed.ok) return [];
  const orders = new Map<string, string | undefined>();
  await forEachPaced(listed.paths.sort(), (path) => {
    orders.set(
      path,
      ifReachable(() => byteOrderOf(files.tree.locate(path))),
    );
  });
  const notices = BYTE_ORDERS.flatMap((order) =>
    noticeOf(
      listed.paths.filter((path) => orders.get(path) === order),
      (names) => `UTF-16 without a byte order mark, so not searched: ${names}. Search with \`encoding\` ${order}.`,
    ),
  );
  latest.set(files, { area, until: began + (performance.now() - began) * KEPT_FOR, notices });
  return notices;
}

/** Nothing of the file is shown, so it is opened without the costly rules of Read. */
function byteOrderOf(file: string): string | undefined {
  const buffer = Buffer.alloc(SAMPLE_BYTES);
  const fd = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const sample = buffer.subarray(0, readSync(fd, buffer));
    if (!sample.includes(0) || sample.includes("\0\0\0")) return undefined;
    // The sample may end in half a character.
    return BYTE_ORDERS.find((order) => isText(decode(sample, order).replace(/\ufffd$/, "")));
  } finally {
    closeSync(fd);
  }
}

/** In the wrong order, ASCII reads as Chinese without a space or a line's end. */
const isText = (text: string) => !/[^\P{Cc}\t\n\f\r]|\ufffd/u.test(text) && /[ \n]|^[!-~]+$/.test(text);
