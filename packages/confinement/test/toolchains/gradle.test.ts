import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { removeTree } from "@understudy/base";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { describeEach, FLAT, hasEveryToolchain, makeFolder, OVERLAY, runJob } from "../fixtures.js";

/** Debian's Gradle 4 cannot read a second cache of downloads. */
const isRecent = () =>
  /^Gradle (?:[7-9]|\d\d)\./m.test(spawnSync("gradle", ["--version"], { encoding: "utf8" }).stdout ?? "");

/** A project whose dependency the user has downloaded, from a server that is gone by the time of the job. */
async function makeProject() {
  const server = createServer((_, response) => response.end("downloaded")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const root = makeFolder({
    "settings.gradle": "",
    "gradle.properties":
      "org.gradle.daemon=false\norg.gradle.caching=true\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1\n",
    "build.gradle": `
      repositories.maven {
        url = "http://127.0.0.1:${server.address().port}"
        allowInsecureProtocol = true
        metadataSources { artifact() }
      }
      configurations { words }
      dependencies { words "test:words:1@txt" }
      tasks.register("gather", Copy) {
        from configurations.words
        into "build"
        outputs.cacheIf { true }
      }`,
  });
  const env = { PATH: process.env.PATH, JAVA_HOME: process.env.JAVA_HOME, GRADLE_USER_HOME: makeFolder() };
  await execa("gradle", ["gather"], { cwd: root, env, extendEnv: false });
  server.close();
  for (const made of ["build", ".gradle"]) await removeTree(join(root, made));
  return { root, env };
}

describeEach([OVERLAY, ...FLAT], (name) => {
  test.runIf(hasEveryToolchain || isRecent())(
    "Gradle builds once for a project's jobs, from the user's downloads and apart from their cache",
    { timeout: 300_000 },
    async () => {
      const { root, env } = await makeProject();
      const usersFiles = readdirSync(env.GRADLE_USER_HOME, { recursive: true });
      const spec = { env, stateFolder: makeFolder(), options: { allow_loopback: name !== OVERLAY } };
      const build = () => runJob(name, root, "gradle --offline gather && cat build/words-1.txt", spec);
      expect((await build()).output).toMatch(/: 1 executed\n.*downloaded$/s);
      expect((await build()).output).toMatch(/: 1 from cache\n.*downloaded$/s);
      expect(readdirSync(env.GRADLE_USER_HOME, { recursive: true })).toEqual(usersFiles);
    },
  );
});
