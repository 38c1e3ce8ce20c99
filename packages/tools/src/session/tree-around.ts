import { relativeName } from "@understudy/base";
import { openTree, type Tree } from "@understudy/changes";

/** A folder around the workspace, for reading. It shows the workspace as the job has it, which may be a draft. */
export function treeAround(root: string, inner: Tree): Tree {
  const outer = openTree(root);
  const prefix = `${relativeName(root, inner.root)}/`;
  const inHolder = <Value>(path: string, use: (tree: Tree, path: string) => Value): Value =>
    `${path}/`.startsWith(prefix) ? use(inner, path.slice(prefix.length)) : use(outer, path);
  return {
    ...outer,
    locate: (given) => inHolder(given, (tree, path) => tree.locate(path)),
    stat: (given) => inHolder(given, (tree, path) => tree.stat(path)),
    list: (given) => inHolder(given, (tree, path) => tree.list(path)),
    read: (given) => inHolder(given, (tree, path) => tree.read(path)),
    patch: () => new Map([...inner.patch()].map(([path, file]) => [prefix + path, file])),
    removedFolders: () => inner.removedFolders().map((path) => prefix + path),
  };
}
