import type { Programs } from "../rule.js";

const JVM_HOOK = /-XX:On(?:OutOfMemory)?Error|-agentpath:|-agentlib:/;
const MSBUILD = {
  runsProgram: /[:;=](?:(?:Pre|Post)BuildEvent|\w{1,20}Tool(?:Path|Exe)|Custom(?:Before|After)\w{1,60}|RunCommand)=/i,
  publishes: /^(?:[-/]|--)t(?:arget)?:.*\b(?:publish|push)/i,
};

export const JVM_AND_DOTNET: Programs = {
  "mvn mvnw mvnd": {
    flags: "-q -B -o -e -X -U -am -amd -ntp -fae -ff -fn",
    values: "-f --file -l --log-file",
    text: "-pl --projects -P -T -rf",
    options: { config: "-s --settings -gs --global-settings -t --toolchains" },
    words: {
      runsProgram: new RegExp(
        String.raw`^(?:-D|--define=)?(?:exec\.executable|jvm|maven\.ext\.class\.path|maven\.compiler\.executable)=|-javaagent:|${JVM_HOOK.source}`,
      ),
    },
    targets: {
      installs:
        /^(?:install(?::.*)?|dependency:(?:get|copy|go-offline|resolve|purge).*|archetype:.*|wrapper:.*|[\w-]+\.[\w.-]+:[^:]+:.*)$/,
      publishes: /^(?:(?:site[-:])?deploy|(?:deploy|release|scm|jib|docker|nexus-staging|sonar|wagon):.*)$/,
      runsProgram: /^(?:exec:exec|antrun:|groovy:)/,
    },
  },
  "gradle gradlew": {
    values: "-b --build-file",
    text: "--tests -x --exclude-task",
    chdir: "-p --project-dir",
    options: {
      config: "-I --init-script -g --gradle-user-home",
      publishes: "--scan",
      installs: "--refresh-dependencies",
    },
    words: { runsProgram: new RegExp(String.raw`org\.gradle\.java\.home=|-javaagent:|${JVM_HOOK.source}`) },
    // Gradle accepts any unique prefix of a task's name.
    targets: {
      publishes: /(?:^|:)(?:pub|upload|deploy|jib|dockerPush|artifactoryPub|pTML$)[^:]*$/,
      installs: /(?:^|:)(?:wrapper|install)$/,
    },
  },
  java: {
    values: "-cp -classpath --class-path -p --module-path --add-opens --add-modules --source",
    words: { runsProgram: JVM_HOOK },
    operand: "script",
  },
  "javac kotlinc scalac ktlint detekt checkstyle scalafmt google-java-format": {
    values: "-d",
    options: { inlineCode: "-e -expression" },
  },
  "sbt mill ant lein": {
    targets: {
      publishes: /(?:^|[\s;/.+])(?:publish|deploy|release)/,
      installs: /^install$/,
      inlineCode: /(?:^|;)\s*(?:eval|set|console|repl|!)/,
    },
  },
  dotnet: {
    text: "-c --configuration -f --framework -v --verbosity",
    values: "-o --output",
    words: MSBUILD,
    subcommands: {
      "test build run format clean msbuild vstest pack sln list": {},
      tool: { subcommands: { "list run": {} } },
    },
    refusedSubcommands: {
      installs: "add remove restore new workload package dnx",
      publishes: "publish nuget",
      config: "user-secrets dev-certs",
      inlineCode: "fsi script",
    },
    operand: "script",
  },
  msbuild: { words: MSBUILD },
};
