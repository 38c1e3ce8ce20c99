import { ancestorsOf } from "@understudy/base";

/** `""` for an entry of the root. */
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const childOf = (folder: string, name: string): string => (folder === "" ? name : `${folder}/${name}`);

/** Outermost first, without the root. */
export const foldersOf = (path: string): string[] => ancestorsOf(path).slice(0, -1).reverse();

export const isAtOrUnder = (path: string, folder: string): boolean =>
  folder === "." || path === folder || path.startsWith(`${folder}/`);

export const isTreePath = (path: string): boolean =>
  !path.includes("\0") && path.split("/").every((name) => name !== "" && name !== "." && name !== "..");
