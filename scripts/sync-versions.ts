// Changesets versions the workspace's packages. This copies their one version to the files that it does not know.
import { readFileSync, writeFileSync } from "node:fs";

const FILES = [
  "package.json",
  "apps/repo-worker/server.json",
  "apps/search/server.json",
  "plugin/.claude-plugin/plugin.json",
];

const { version } = JSON.parse(readFileSync("apps/repo-worker/package.json", "utf8"));
for (const file of FILES) {
  writeFileSync(file, readFileSync(file, "utf8").replace(/"version": "[^"]*"/g, `"version": "${version}"`));
}
