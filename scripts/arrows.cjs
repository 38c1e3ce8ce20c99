/** Which workspace packages the source of each may import. Tests may also use the simulator. */
const ARROWS = {
  "packages/base": [],
  "packages/deepseek-sim": [],
  "packages/policy": ["base"],
  "packages/result-store": ["base"],
  "packages/agent-loop": ["base"],
  "packages/confinement": ["base", "policy"],
  "packages/changes": ["base"],
  "packages/verdict": ["base"],
  "packages/tools": ["base", "policy", "agent-loop", "confinement", "changes"],
  "packages/provider-deepseek": ["base", "agent-loop"],
  "packages/delegation": ["base", "tools", "confinement", "changes", "verdict", "agent-loop", "policy", "result-store"],
  "packages/web": ["base", "provider-deepseek", "result-store"],
  "packages/agent-sandbox": ["base", "policy", "tools", "confinement", "changes", "agent-loop"],
  "packages/mcp-kit": ["base", "policy"],
  "apps/repo-worker": ["base", "mcp-kit", "delegation", "provider-deepseek"],
  "apps/search": ["base", "mcp-kit", "web"],
};

const anyOf = (folders) => `^(${folders.join("|")})/`;

module.exports = {
  forbidden: [
    ...Object.entries(ARROWS).map(([folder, allowed]) => ({
      name: `arrows-of-${folder.split("/")[1]}`,
      from: { path: `^${folder}/src/` },
      to: { path: "^(apps|packages)/", pathNot: anyOf([folder, ...allowed.map((name) => `packages/${name}`)]) },
    })),
    {
      name: "package-without-arrows",
      from: { path: "^(apps|packages)/", pathNot: anyOf(Object.keys(ARROWS)) },
      to: {},
    },
    { name: "unresolved", from: {}, to: { couldNotResolve: true } },
    {
      name: "policy-does-no-io",
      from: { path: "^packages/policy/" },
      to: { dependencyTypes: ["core"], pathNot: "^(node:)?path" },
    },
    {
      name: "only-servers-know-mcp",
      from: { path: "^packages/", pathNot: "^packages/mcp-kit/" },
      to: { path: "@modelcontextprotocol" },
    },
  ].map((rule) => ({ ...rule, severity: "error" })),
  options: {
    doNotFollow: { path: "node_modules" },
    exclude: { path: "^(apps|packages)/[^/]+/(dist|test)/" },
    moduleSystems: ["es6"],
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["understudy-source", "import", "node", "default"],
    },
  },
};
