import { basename, dirname, join, resolve } from "node:path";
import { realPathOf } from "@understudy/base";
import { type Denial, deny } from "../denial.js";
import { type Access, rightsAt } from "./access.js";

const MAX_LINES = 200;
const MAX_LINE_CHARS = 1000;
const REFUSAL = /EACCES|EPERM|permission denied|operation not permitted|AccessDenied/i;
const PATH_IN_TEXT = /['"‘`]([^'"‘’`\n]+)['"’`]|([^\s'"‘’`:,()]*[/.][^\s'"‘’`:,()]+)/g;

export interface Refusals {
  hear(text: string): void;
  /** The lines that speak of a refusal. */
  complaints(): string[];
  /** Of files. */
  denials(): Denial[];
}

/** Neither Landlock nor Seatbelt tells what it denied, so the command's complaints are compared with its rights. */
export function listenForRefusals(access: Access, cwd: string): Refusals {
  const heard: string[] = [];
  let unfinished = "";
  const complaints = () => [...heard.slice(0, MAX_LINES), ...(REFUSAL.test(unfinished) ? [unfinished] : [])];

  function denialsIn(line: string): Denial[] {
    return [...line.matchAll(PATH_IN_TEXT)].flatMap((match) => {
      const named = resolve(cwd, match[1] ?? match[2] ?? "");
      const [existing, folder] = [realPathOf(named), realPathOf(dirname(named))];
      const path = existing ?? (folder && join(folder, basename(named)));
      const rights = path && rightsAt(path, access);
      if (!path || rights === "write") return [];
      // A program names itself in its complaint.
      if (rights === "read" && existing && match.index === 0 && line.split(": ").length > 2) return [];
      return deny(existing && rights === "none" ? "read" : "write", path);
    });
  }

  return {
    hear(text) {
      if (heard.length >= MAX_LINES) return;
      const lines = (unfinished + text).split("\n");
      unfinished = (lines.pop() ?? "").slice(0, MAX_LINE_CHARS);
      for (const line of lines) if (REFUSAL.test(line)) heard.push(line.slice(0, MAX_LINE_CHARS));
    },
    complaints,
    denials: () => complaints().flatMap(denialsIn),
  };
}
