import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createSurvey } from "@understudy/confinement";
import { createPathPolicy } from "@understudy/policy";
import { expect, test } from "vitest";
import { makeFolder } from "./fixtures.js";

const namesOf = (findings, root, kind) =>
  findings
    .filter((finding) => finding.kind === kind)
    .map(({ path }) => path.slice(root.length + 1))
    .sort();

test("the quick filter on names loses nothing that the policy calls secret or protected", async () => {
  const paths = createPathPolicy({ options: { extra_secret_paths: ["a[0-9]b.t?t", "vault/*", "x+y.{c,h}"] } });
  const fromGlobs = [...paths.secretGlobs, ...paths.protectedNames].filter((glob) => !/\*\*$|\[/.test(glob));
  const names = fromGlobs.map((glob) => glob.replace("**/", "").replace(/[*?]/g, "x").toUpperCase());
  const odd = ["a1b.txt", ".env.", "ＩＤ_ＲＳＡ", "ENV~1", "plain.txt", ".env.example"];
  const files = [...names, ...odd].map((name, index) => (name.startsWith("VAULT") ? name : `${index}/${name}`));
  const root = makeFolder(Object.fromEntries(files.map((file) => [file, ""])));
  const found = (await createSurvey(root, root, paths)()).map(({ path }) => path.slice(root.length + 1));
  const isFound = (file) => found.some((path) => file === path || file.startsWith(`${path}/`));
  expect(files.filter(isFound)).toEqual(files.filter((file) => paths.isSecret(file) || paths.isProtected(file)));
  expect(files.filter((file) => !isFound(file))).toHaveLength(2);
});

test("folders that swap places are listed again", async () => {
  const root = makeFolder({ "a/sub/plain": "", "b/sub/.env": "" });
  const survey = createSurvey(root, root, createPathPolicy());
  await setTimeout(50);
  expect(namesOf(await survey(), root, "secret")).toEqual(["b/sub/.env"]);
  for (const [from, to] of ["ac", "ba", "cb"]) renameSync(join(root, from), join(root, to));
  expect(namesOf(await survey(), root, "secret")).toEqual(["a/sub/.env"]);
});

test("installed packages are not searched, even in a virtual environment called .env", async () => {
  const root = makeFolder({
    "node_modules/a/ca.pem": "",
    ".env/pyvenv.cfg": "",
    "certs/pyvenv.cfg": "",
    "certs/a.pem": "",
  });
  const findings = await createSurvey(root, root, createPathPolicy())();
  expect(namesOf(findings, root, "packages")).toEqual([".env", "node_modules"]);
  expect(namesOf(findings, root, "secret")).toEqual(["certs/a.pem"]);
});
