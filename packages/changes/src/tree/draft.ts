import { mkdirSync, type Stats } from "node:fs";
import { DiskView, readEntry } from "./disk-view.js";
import { FolderEditor, treeOver } from "./folder.js";
import { childOf, foldersOf, parentOf } from "./paths.js";
import type { Content, Editor, NewContent, Tree, View } from "./tree.js";
import { sameVersion, type Version } from "./version.js";

/** Shows `root` with changes of its own, which it keeps under `folder`: an empty place, made at the first write. */
export function openDraft(root: string, folder: string): Tree {
  const editor = new DraftEditor(root, folder);
  return {
    ...treeOver(root, editor, () => editor.patch()),
    removedFolders: () => [...editor.removedFolders],
    draftFolder: folder,
  };
}

class DraftEditor implements Editor {
  /** Where each of the draft's own files is kept, or null for one that it removed. */
  readonly files = new Map<string, string | null>();
  readonly removedFolders = new Set<string>();
  /** Those that gave way to another spelling, on a disk that ignores case. */
  readonly respelledFolders = new Set<string>();
  /** Those that it made, and those that hold its files. */
  readonly ownFolders = new Set<string>();
  readonly #own: FolderEditor;

  constructor(
    readonly root: string,
    readonly folder: string,
  ) {
    this.#own = new FolderEditor(folder);
  }

  view(): DraftView {
    return new DraftView(this);
  }

  /** The user may since have put a file where the draft has a folder, or a folder where it removed a file. */
  patch(): Map<string, string | null> {
    const original = new DiskView(this.root);
    const displaced = [...this.ownFolders].filter((path) => original.stat(path)?.isDirectory() === false);
    const files = [...this.files].filter(([path, file]) => file !== null || !original.isFolder(path));
    return new Map([...displaced.map((path) => [path, null] as const), ...files]);
  }

  swap(path: string, from: Version, to: NewContent | null): Version | undefined {
    const view = this.view();
    const isExpected = from === null ? !view.stat(path) : sameVersion(view.read(path).version, from);
    if (!isExpected || !view.isFolder(parentOf(path))) return undefined;
    const kept = this.files.get(path) ? from : null;
    if (to !== null) this.#hold(foldersOf(path));
    const written = to === null && kept === null ? null : this.#own.swap(path, kept, to);
    if (written) this.files.set(path, `${this.folder}/${path}`);
    else if (written === null && view.original.stat(path)?.isDirectory() === false) this.files.set(path, null);
    else if (written === null) this.files.delete(path);
    return written;
  }

  makeFolder(path: string, replacing?: string): boolean {
    const view = this.view();
    if (view.stat(path) || !view.isFolder(parentOf(path))) return false;
    if (replacing !== undefined) {
      this.respelledFolders.add(replacing);
      if (this.ownFolders.delete(replacing)) this.#own.makeFolder(path, replacing);
    }
    this.#hold([...foldersOf(path), path]);
    this.removedFolders.delete(path);
    this.respelledFolders.delete(path);
    return true;
  }

  /** A draft's folders only hold its files. Their modes matter when the journal is applied, and it has them. */
  setFolderMode(): void {}

  removeFolder(path: string): boolean {
    const view = this.view();
    if (!view.isFolder(path) || view.list(path).length > 0) return false;
    if (this.ownFolders.delete(path)) this.#own.removeFolder(path);
    if (view.original.isFolder(path)) this.removedFolders.add(path);
    return true;
  }

  #hold(folders: readonly string[]): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    for (const path of folders.filter((path) => !this.ownFolders.has(path))) {
      this.#own.makeFolder(path);
      this.ownFolders.add(path);
    }
  }
}

class DraftView implements View {
  readonly original: DiskView;
  readonly #own: DiskView;

  constructor(private readonly draft: DraftEditor) {
    this.original = new DiskView(draft.root);
    this.#own = new DiskView(draft.folder);
  }

  locate(path: string): string {
    return this.#holderOf(path).locate(path);
  }

  stat(path: string): Stats | undefined {
    return this.#holderOf(path).stat(path);
  }

  isFolder(path: string): boolean {
    return this.stat(path)?.isDirectory() ?? false;
  }

  read(path: string): Content {
    const holder = this.#holderOf(path);
    return readEntry(holder.locate(path), holder.stat(path));
  }

  list(folder: string): string[] {
    const shown = this.#isCovered(folder) ? [] : this.original.list(folder);
    const names = [...shown.filter((name) => !this.#covers(childOf(folder, name))), ...this.#own.list(folder)];
    return [...new Set(names)].sort();
  }

  otherSpelling(path: string): string | undefined {
    const spellings = [this.#own.otherSpelling(path), this.original.otherSpelling(path)];
    return this.stat(path) ? undefined : spellings.find((other) => other !== undefined && this.stat(other));
  }

  #holderOf(path: string): DiskView {
    const isOwn = this.#isCovered(path) || (this.draft.ownFolders.has(path) && !this.original.isFolder(path));
    return isOwn ? this.#own : this.original;
  }

  #isCovered(path: string): boolean {
    return path !== "" && (this.#covers(path) || this.#isCovered(parentOf(path)));
  }

  /** Whether the draft has removed or replaced what the user's folder has at this very path. A removal hides no newer name. */
  #covers(path: string): boolean {
    const { files, removedFolders, respelledFolders } = this.draft;
    if (files.get(path) || respelledFolders.has(path)) return true;
    if (!files.has(path) && !removedFolders.has(path)) return false;
    if (!this.original.isFolder(path)) return files.has(path);
    return removedFolders.has(path) && this.original.list(path).every((name) => this.#covers(childOf(path, name)));
  }
}
