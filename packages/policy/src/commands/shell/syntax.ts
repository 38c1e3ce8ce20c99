import { forEachChild, type ParseError, type SyntaxNode } from "unbash";

/** Every node of a tree, parents first, without recursion. */
export function* nodesOf(root: SyntaxNode): Generator<SyntaxNode> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    for (const child of childrenOf(node).reverse()) stack.push(child);
  }
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  return children;
}

/** The parser recovers from errors, and each substitution keeps its own. */
export function firstError(root: SyntaxNode): ParseError | undefined {
  for (const node of nodesOf(root)) {
    if (node.type === "Script" && node.errors?.[0]) return node.errors[0];
    const isSubstitution = node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    if (isSubstitution && !node.script) return { message: "substitutions nest too deeply", pos: node.pos };
  }
  return undefined;
}
