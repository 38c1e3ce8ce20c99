import { readdirSync } from "node:fs";
import { join } from "node:path";
import { namesIn } from "@understudy/base";
import { expect, test } from "vitest";
import {
  CONFINING,
  describeEach,
  hasEveryToolchain,
  isInstalled,
  MOUNTED,
  makeFolder,
  passes,
  runBare,
  runJob,
  SECRET,
  writeFiles,
} from "../fixtures.js";

/** Debian's and Ubuntu's packages of Maven's plugins fill it. */
const PACKAGED = "/usr/share/maven-repo";
const PLUGIN = "maven-resources-plugin";
const VERSIONS = join(PACKAGED, "org/apache/maven/plugins", PLUGIN);
const VERSION = namesIn(VERSIONS).sort().at(-1);

describeEach(CONFINING, (name) => {
  test.runIf(hasEveryToolchain || (VERSION && isInstalled("mvn")))(
    "Maven uses what the user downloaded through a mirror, without their settings",
    async () => {
      const home = makeFolder({
        ".m2/settings.xml": `<settings>
        <mirrors><mirror><id>company</id><mirrorOf>*</mirrorOf><url>file://${PACKAGED}</url></mirror></mirrors>
        <servers><server><id>company</id><password>${SECRET}</password></server></servers>
      </settings>`,
      });
      const root = makeFolder({
        "pom.xml": `<project>
        <modelVersion>4.0.0</modelVersion><groupId>test</groupId><artifactId>app</artifactId><version>1</version>
        <build><plugins><plugin><artifactId>${PLUGIN}</artifactId><version>${VERSION}</version></plugin></plugins></build>
      </project>`,
      });
      const env = { PATH: process.env.PATH, JAVA_HOME: process.env.JAVA_HOME, HOME: home };
      // Java takes the home folder from the system's list of users, whatever HOME says.
      const ownHome = `-Duser.home=${home}`;
      if (MOUNTED.includes(name)) writeFiles(root, { ".mvn/jvm.config": ownHome });
      runBare(["mvn", "process-resources"], root, { ...env, MAVEN_OPTS: ownHome });
      writeFiles(root, { "src/main/resources/greeting": "copied by Maven" });
      const downloads = readdirSync(home, { recursive: true });

      const script = `cat ${home}/.m2/settings.xml; mvn -o -q process-resources && cat target/classes/greeting`;
      const ran = await runJob(name, root, script, { env });
      expect(ran).toMatchObject(passes("copied by Maven"));
      expect(ran.output).not.toContain(SECRET);
      expect(readdirSync(home, { recursive: true })).toEqual(downloads);
    },
  );
});
