import { expect, test } from "vitest";
import { createPathPolicy, secretNameFilter } from "../../src/index.js";

const passedBy = (extra_secret_paths, names) => {
  const filter = secretNameFilter(createPathPolicy({ options: { extra_secret_paths } }).secretGlobs);
  return names.filter((name) => filter.test(name));
};

test("the filter passes secret names and their copies, and leaves out source", () => {
  const secret = [".env", "prod.env", "ID_RSA_work", "a.pem.bak", "_netrc", "wallet-old.dat", "tokens.pickle"];
  expect(passedBy([], [...secret, "index.js", "README.md", "wallet.rs"])).toEqual(secret);
});

test("so it does for the operator's own names, whatever they begin with", () => {
  const secret = ["+vault.bin", "q", "x1.lic", "dump.sql", "dump-2.sql"];
  const globs = ["+vault.bin", "q", "x*.lic", "dump.sql"];
  expect(passedBy(globs, [...secret, "vault.bin", "a.lic", "dump.js"])).toEqual(secret);
});

test("a glob that is all wildcard passes every name", () => {
  expect(passedBy(["private/*"], ["index.js"])).toEqual(["index.js"]);
});
