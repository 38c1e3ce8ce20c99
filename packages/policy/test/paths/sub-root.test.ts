import { expect, test } from "vitest";
import { createPathPolicy, splitsRule } from "../../src/index.js";

test("the operator's paths keep their meaning in a sub-folder", () => {
  const options = {
    extra_secret_paths: ["apps/*/conf/prod.json", "other/notes.txt", "vault", "**/web/keys/*.txt"],
    secret_path_exceptions: ["apps/web/fixtures/*.pem", "certs/*.pem"],
  };
  const { isSecret } = createPathPolicy({ options, base: "apps/Web" });
  const secret = ["conf/prod.json", "a/vault/b", "keys/a.txt", "certs/a.pem"];
  const open = ["other/notes.txt", "a/conf/prod.json", "fixtures/a.pem", "a/keys/a.txt"];
  expect([...secret, ...open].filter(isSecret)).toEqual(secret);
});

test("a folder that holds half of a rule is recognised", () => {
  const splitting = [".github", "a/.Docker", ".config", ".config/gh"];
  expect([...splitting, "src", ".github/docs", "my.github", "gh"].filter(splitsRule)).toEqual(splitting);
});
