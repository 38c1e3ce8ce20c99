/** What a back end must show as the project. */
export type View = OverlayView | MirrorView;

export interface OverlayView {
  kind: "overlay";
  /** Later sources win. */
  sources: string[];
  /** Takes the writes. */
  upper: string;
  work: string;
  /** Tries the mounted overlay before the command starts. Gives the fault, if any. */
  trial?(merged: string): string | undefined;
}

export interface MirrorView {
  kind: "mirror";
  folder: string;
  /** Folders of the project, by their path from its top, that the mirror lacks and shows read-only. */
  lent: string[];
  /** What the mirror refers to by its real path, such as git's objects. */
  readable?: string[];
}

/** A writable folder of ours. The two paths differ only under a back end that mounts. */
export interface SharedFolder {
  /** Where the server finds it. */
  folder: string;
  /** Where commands find it. */
  shownAt: string;
}

/** What one command may touch. Paths are absolute and name things on the host. Whatever is not listed is closed. */
export interface Boundary {
  /** The user's project. A back end that mounts shows the view here; any other closes it, but for what is lent. */
  top: string;
  view: View;
  home: SharedFolder;
  temporary: SharedFolder;
  /** Lasts between jobs. */
  buildCache: SharedFolder;
  /** For the back end's own files. Commands cannot write it. */
  privateFolder: string;
  /** Holds other layers, and the caches that checks rely on. No grant around it opens it. */
  stateFolder: string;
  /** None lies in `top`, unless the operator put it there. */
  readable: string[];
  writable: string[];
  /** The user's download caches, in which tools insist on writing. Writes must never reach the real folder. */
  downloads: string[];
  /** Secrets and sockets in lent or readable folders. The view itself holds none. */
  hidden: { path: string; isFolder: boolean }[];
  /** Git settings in lent or readable folders, each with a copy that holds no credentials. Only where it mounts. */
  cleanCopies: { path: string; copy: string }[];
  network: "closed" | "loopback" | "open";
  /** TCP ports of this machine's loopback that are open although the network is not. */
  ports: number[];
}
