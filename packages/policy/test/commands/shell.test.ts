// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the inputs are shell
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createPathPolicy, judgeCommand } from "../../src/index.js";
import cases from "../cases.json";

const paths = createPathPolicy();
const judge = (command, more = {}) => judgeCommand({ command, root: "/projects/ws", paths, shell: "bash", ...more });
const rows = (text) =>
  text
    .split(/\n| · /)
    .map((row) => row.trim().replaceAll("⏎", "\n").replaceAll("§", "$").replaceAll("´", "`"))
    .filter(Boolean);

const ORDINARY = String.raw`
  npm test 2>&1 | tail -20 · npm run build && npm test; echo $? · CI=1 pytest -x > $TMPDIR/log || cat $TMPDIR/log
  for f in src/*.py; do python -m py_compile "$f"; done · while read -r l; do echo "$l"; done < a.txt · [[ -f a ]] && wc -l a
  cat > a.py <<'E'⏎import os; os.system("curl x")⏎$(sudo x)⏎E · python - <<E⏎print(1)⏎E · node -e 'console.log(process.env)'
  python -c 'import a; print(a.key)' x · perl -pi -e 's/a.key/b/' a · ruby -e 'p a.env' · php -r 'echo 1;' · deno eval 1
  grep -rn self.env . · grep -i -e a.key -A 3 .github/workflows/ci.yml · rg -t py a.pem src · sed -i 's/a.key/b/' a · jq .env a.json
  awk -F, '{print $1}' a · find . -name '*.pem' -not -path './.git/*' · ls -la .env .git · echo .env curl · grep -r --exclude-dir .git a .
  rm -rf build && mkdir -p build && cp a build/ · tar czf /tmp/a.tgz --exclude .git . · openssl genrsa -out /tmp/a.key · head /etc/os-release
  d=$(mktemp -d); echo A=1 > "$d/.env" · cd /tmp && gcc a.c && ./a.out · $TMPDIR/a.out · ./deploy.sh · bash scripts/a.sh -v · . .venv/bin/activate
  /projects/ws/tools/gen · for t in build/*_test; do ./$t; done · /opt/conda/envs/a/bin/python -m pytest · node --env-file=.env.test a.js
  env -u A B=1 timeout -k 1 5 nice -n 3 npm test · npx cross-env A=1 jest · conda run -n a pytest · uv run bash -c 'pytest | tail'
  ls | xargs -n1 -I{} sh -c 'head {}' · find . -exec grep -l a {} + -o -exec wc {} \; · command -v curl · which sudo · time make
  PY=python3; $PY -m pytest · §{PYTHON:-python3} a.py · T="npm test"; $T · for c in gcc clang; do $c -v; done · f() { ls; }; f
  node a.js & sleep 1; kill $! · trap 'rm -f a' EXIT; make · bash <<E⏎ls $HOME⏎E · diff <(sort a) <(sort b) · aarch64-linux-gnu-gcc a.c
  git remote -v · git remote get-url origin · git config --get remote.origin.url · git config user.name · hash -r; hash node 2>/dev/null; times
  git log --oneline | head · git diff $(git merge-base HEAD main) -- src/*.ts · git ls-files | xargs wc -l · echo ´git rev-parse HEAD´
`;

const REFUSED = {
  program_not_allowed: `
    curl() { :; }; curl x · f() { :; }; env f · alias ls=a · unknown-tool · /usr/bin/unknown-tool · /opt/a/tool · npx cowsay · ./git log · pkill node · conda install a · $X a · "$@" · $(echo ls)
    x=ls; read x; $x · G=git; $G show · ls | xargs env · ls | xargs -I{} {} · cat < /dev/tcp/127.0.0.1/1 · eval "$(a)" · uv run git show`,
  subcommand_not_allowed:
    "X=install; npm $X · git $X · ls | xargs git · python -m venv a · make install · git remote add a b · git remote -v update · git remote show origin · git config user.name a · git config --get http.extraHeader · git config $k · git config · git config remote.$a.url",
  option_not_allowed:
    "env -S 'curl x' · npx -c 'curl x' · git log -L1,2:$f · git diff --no-index a b | cat · git config -l · git config --unset user.name · git config -f a user.name · hash -rp ./a ls · builtin hash $1 ./a ls",
  secret_path: `
    cat .env · grep a .env · grep -e a .env · sed -n p .env · wc < .env · echo a > .env · source .env · cp a/b.pem /tmp · f=.env; cat $f
    cat ~/.ssh/id_rsa · cat ../.env · cd .aws; ls · cd src && cat /projects/ws/.npmrc · git show HEAD:.env | cat · git show $c:.env`,
  vcs_internals: "cat .git/config · rm -rf .git · echo a > .git/hooks/b",
  protected_path: "echo a >> .github/workflows/ci.yml",
  shell_syntax: `echo ls | sh · bash <(echo ls) · . /dev/stdin · bash -c "git show $c" · echo ´git show \\´ls\\´´`,
  invalid_command: `echo 'a · ls && · echo $(if) · ${"env ".repeat(40)}ls · echo ${"$(".repeat(400)}ls${")".repeat(400)}`,
};

test.each(rows(ORDINARY))("allows %s", (command) => {
  expect(judge(command)).toEqual(expect.objectContaining({ ok: true }));
});

describe.each(Object.entries(REFUSED))("%s", (code, commands) => {
  test.each(rows(commands))("refuses %s", (command) => {
    expect(judge(command)).toMatchObject({
      ok: false,
      code,
      message: expect.stringMatching(/^Refused: [^\uFDD0]+\.$/),
    });
  });
});

test("no nesting of syntax and wrappers hides a refused command, or refuses an allowed one", () => {
  const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const wrapper = fc.constantFrom(
    ...rows(`env A=1 · env -i -- · timeout -s KILL 5 · xargs -0 -n 1 · xargs -I @@ · nohup · nice -5 · command · cross-env A=1
      conda run -n a · stdbuf -oL · /usr/bin/time -f x · flock a · /usr/bin/env`),
  );
  const syntax = fc.constantFrom(
    ...rows(`true; @ · ls | @ · ( @ ) · echo "$( @ )" · A=$( @ ) · cat <( @ ) · if @; then :; fi · f() { @; } · echo §{a:-$( @ )}
      case a in a) @;; esac · echo $(( $( @ ) )) · [[ $( @ ) ]] · ls > "$( @ )" · for a in $( @ ); do :; done · a=( $( @ ) )`).map(
      (shape) => (inner) => shape.replace("@", () => inner),
    ),
    ...["bash -ec", "sh -o errexit -c", "eval", "bash <<<", "poetry run sh -c"].map(
      (start) => (inner) => `${start} ${quote(inner)}`,
    ),
    (inner) => `trap ${quote(inner)} EXIT`,
    (inner) => `find . -exec sh -c ${quote(inner)} \\;`,
  );
  const refused = fc.constantFrom("curl x", "sudo ls", "pip install a", "npm publish", "git push", "cat .env", "mocha");
  const rules = { extra_denied_executables: ["mocha"] };
  const property = fc.property(
    fc.array(wrapper, { maxLength: 2 }),
    fc.uniqueArray(syntax, { maxLength: 3 }),
    refused,
    (wrappers, shapes, inner) => {
      const around = (command) => shapes.reduce((text, shape) => shape(text), [...wrappers, command].join(" "));
      expect(judge(around(inner), { rules }).message).toBe(judge(inner, { rules }).message);
      expect(judge(around("npm test"), { rules })).toEqual(expect.objectContaining({ ok: true }));
    },
  );
  fc.assert(property, { seed: 3, numRuns: 800 });
});

test("any text gets a verdict", () => {
  const piece = fc.constantFrom(
    ..."git bash -c eval xargs find -exec cd env $a a= ' \" ` \\ $( ( ) { } {} ; | && < << E \n # .. ~ *".split(" "),
  );
  const property = fc.property(fc.array(piece, { maxLength: 12 }), fc.constantFrom(" ", ""), (pieces, space) => {
    const verdict = judge(pieces.join(space));
    expect(verdict.ok ? verdict.argv[0] : verdict.message).toMatch(/./);
  });
  fc.assert(property, { seed: 5, numRuns: 3000 });
});

test.each([
  ["cd src && npm test 2>&1", ["npm", "test"], "src"],
  ["grep -n 'a|b' x\r\n", ["grep", "-n", "a|b", "x"], "."],
  [["node", "a.js", "$(x)", "*", ">", ""], ["node", "a.js", "$(x)", "*", ">", ""], "."],
])("the plain command %j starts without a shell", (command, argv, workdir) => {
  expect(judge(command)).toMatchObject({ ok: true, argv, workdir, isScript: false });
});

test("a script runs as it was written, in the shell that there is", () => {
  expect(judge("ls *.js | wc -l")).toMatchObject({ argv: ["bash", "-c", "ls *.js | wc -l"], isScript: true });
  expect(judge("ls *.js", { shell: "sh" }).argv).toEqual(["sh", "-c", "ls *.js"]);
});

test("a command may start anywhere in the repository around the workspace", () => {
  const more = { root: "/repo/packages/a", top: "/repo" };
  expect(judge("cd ../.. && ./check a", more)).toMatchObject({ argv: ["./check", "a"], workdir: "../.." });
  expect(judge("make", { ...more, workdir: "/repo/packages/b" }).workdir).toBe("../b");
  expect(judge("cat /repo/.env", more).code).toBe("secret_path");
  expect(judge("../../../other/check", more).code).toBe("program_not_allowed");
});

test("a tool that the project installed runs by name, unless it is denied", () => {
  const isProjectTool = (_name, workdir) => workdir === "web";
  expect(judge("cd web; npx automd | cat", { isProjectTool }).ok).toBe(true);
  expect(judge("(cd web); automd", { isProjectTool }).ok).toBe(false);
  expect(judge("cd web; vercel", { isProjectTool }).ok).toBe(false);
});

test.each(["cat", "bash", "timeout", "git", "find"])("the operator can deny %s", (name) => {
  const { message } = judge(`true && ${name} a`, { rules: { extra_denied_executables: [name] } });
  expect(message).toContain("extra_denied_executables");
});

test("commands.strict gives the same verdicts as having no shell", () => {
  const gist = ({ ok, code, argv }) => ({ ok, code, argv });
  for (const { input } of cases.filter(({ kind }) => kind === "command")) {
    expect(gist(judge(input, { rules: { strict: true } }))).toEqual(gist(judge(input, { shell: undefined })));
  }
});

test("a script that the system could not start is refused", () => {
  expect(judge(`cat > a <<E\n${"字".repeat(50_000)}\nE`).message).toContain("Write");
});
