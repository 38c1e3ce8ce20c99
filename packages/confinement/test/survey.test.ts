import { renameSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createPathPolicy } from "@understudy/policy";
import { expect, test } from "vitest";
import { describeProject } from "../src/project/project.js";
import { createSurveyor } from "../src/project/survey.js";
import { makeFolder } from "./fixtures.js";

const surveyorOf = (root, paths) => createSurveyor(describeProject(root, root, paths));

const namesOf = ({ findings }, kind) =>
  findings
    .filter((finding) => finding.kind === kind)
    .map(({ path }) => path)
    .sort();

test("the quick filter on names loses nothing that the policy calls secret", async () => {
  const paths = createPathPolicy({ options: { extra_secret_paths: ["a[0-9]b.t?t", "vault/*", "x+y.{c,h}"] } });
  const fromGlobs = paths.secretGlobs.filter((glob) => !/\*\*$|\[/.test(glob));
  const names = fromGlobs.map((glob) => glob.replace("**/", "").replace(/[*?]/g, "x").toUpperCase());
  const odd = ["a1b.txt", ".env.", "ＩＤ_ＲＳＡ", "ENV~1", "plain.txt", ".env.example"];
  const files = [...names, ...odd].map((name, index) => (name.startsWith("VAULT") ? name : `${index}/${name}`));
  const root = makeFolder(Object.fromEntries(files.map((file) => [file, ""])));
  const found = (await surveyorOf(root, paths)()).findings.map(({ path }) => path);
  const isFound = (file) => found.some((path) => file === path || file.startsWith(`${path}/`));
  expect(files.filter(isFound)).toEqual(files.filter((file) => paths.isSecretFile(file)));
  expect(files.filter((file) => !isFound(file))).toHaveLength(2);
});

test("copies and backups of secret files are found, and plain files in a folder of secrets", async () => {
  const secrets = [
    "credentials_old.json",
    "credentials.json.bak",
    "a.pem.20240101",
    ".a.key.swp",
    "id_rsa_work",
    ".env2",
    "secrets/aws",
    "b-copy.p12",
    "own.txt.orig",
  ];
  const root = makeFolder(Object.fromEntries([...secrets, "secrets/index.ts", "env.ts"].map((file) => [file, ""])));
  const survey = surveyorOf(root, createPathPolicy({ options: { extra_secret_paths: ["own.txt"] } }));
  expect(namesOf(await survey(), "secret")).toEqual(secrets.sort());
});

test("folders that swap places are listed again", async () => {
  const root = makeFolder({ "a/sub/plain": "", "b/sub/.env": "" });
  const survey = surveyorOf(root, createPathPolicy());
  await setTimeout(50);
  expect(namesOf(await survey(), "secret")).toEqual(["b/sub/.env"]);
  for (const [from, to] of ["ac", "ba", "cb"]) renameSync(join(root, from), join(root, to));
  expect(namesOf(await survey(), "secret")).toEqual(["a/sub/.env"]);
});

test("installed packages are not searched, even in a virtual environment called .env", async () => {
  const root = makeFolder({
    "node_modules/a/ca.pem": "",
    ".env/pyvenv.cfg": "",
    "certs/pyvenv.cfg": "",
    "certs/a.pem": "",
  });
  const findings = await surveyorOf(root, createPathPolicy())();
  expect(namesOf(findings, "packages")).toEqual([".env", "node_modules"]);
  expect(namesOf(findings, "secret")).toEqual(["certs/a.pem"]);
});
