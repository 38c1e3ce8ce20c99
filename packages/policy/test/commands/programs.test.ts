import { describe, expect, test } from "vitest";
import { createPathPolicy, judgeCommand } from "../../src/index.js";

const judge = (command, more = {}) =>
  judgeCommand({ command, root: "/projects/ws", paths: createPathPolicy(), ...more });
const rows = (text) =>
  text
    .split(/\n| · /)
    .map((row) => row.trim())
    .filter(Boolean);

const ORDINARY = String.raw`
  npm t · npm --silent test · npm run test:unit -- -g install · npm run install-check · npm --version · npm ls --depth 0
  npm --prefix packages/a test · npm exec -- tsc --noEmit · npm -w a run build · npm run --silent lint · npm test -- -t '/api x'
  pnpm test · pnpm vitest run · pnpm -C packages/a exec tsc -p ../b · pnpm --filter ./packages/* build · pnpm -w lint
  pnpm run docker · pnpm test -g /users · pnpm -F api exec vitest -c vitest.config.ts · pnpm why react
  pnpm ls --depth 0 · npx cucumber-js · npx hardhat test · cargo xtask test · alembic check · forge test · ./main
  yarn lint · yarn run jest -c jest.config.js · yarn workspace api test · yarn workspaces foreach -Apt run test · yarn --version
  bun run test · bun run scripts/a.ts · bunx tsc · bun test -t /login · deno check main.ts · deno task test · deno fmt --check
  npx --no-install eslint --ext .ts,.tsx src · npx mocha -g /x test/a.js · npx playwright test --project=chromium
  npx jest '\.test\.ts$' · npx c8 -r text node --test · npx turbo run test --filter=api · npx tsx scripts/a.ts -e prod
  npx eslint --ignore-pattern .env . · npx prettier --check .github/workflows/ci.yml · npx biome check --write src
  node --import tsx --test test/a.test.ts · node -r ts-node/register a.ts · node cli.js -e 1 -p 2 · node --check a.js · node -v
  node --test --test-name-pattern=/adds/i · node --trace-warnings a.js -e · node --env-file=.env.example a.js · node a.js http://localhost:3000/x
  node node_modules/vitest/vitest.mjs run · ./node_modules/.bin/jest · /projects/ws/node_modules/.bin/tsc · /usr/bin/python3 -m pytest
  node --max-old-space-size=4096 /projects/ws/a.js · node.exe --test · npm.cmd test
  python3.12 -m pytest -c setup.cfg · python -B -m unittest -v tests.test_a · python -W error -X dev a.py -c x · python -mpytest
  python -m mypy --strict . · python -m coverage run -m pytest · coverage report -m · python -m mypkg.cli -c conf.toml
  python -m pip list · pip show requests · python -m compileall -q src · python setup.py build_ext --inplace · python --version
  pytest -p no:cacheprovider -m 'not slow' · pytest 'tests/a.py::test_get[/etc/passwd]' · pytest --junitxml=out/r.xml -n 4
  pytest --cov-report=xml:coverage.xml · pytest -k config.key · venv/bin/python -m pytest · tox -e py312 · nox -s tests
  uv run python -m pytest · uv run --no-sync ruff check · uv run scripts/a.py · uv run -m pytest · uv run -- pytest · pdm run test
  cargo t -p core · cargo nextest run -E 'test(a)' · cargo --offline build --release · cargo run -- --config app.toml · cargo test install
  cargo test --manifest-path crates/a/Cargo.toml · cargo --version · rustfmt --check src/lib.rs · rustc --test a.rs -o out/a
  go test -run /sub -count=1 ./pkg/... · go test -coverprofile=c.out ./... · go build -o /dev/null ./cmd/a · go run ./cmd/a
  go tool cover -func=c.out · go mod verify · go env GOPATH · gofmt -l . · go build -ldflags '-s -w' . · go test -run=TestExec .
  make · make test V=1 · make CC=clang CFLAGS=-O2 · make -f build.mk -j 4 all · make -sC src · make PYTHON=python3 test · make test-install
  cmake -S . -B build -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_COMPILER=clang · ctest -R /unit -j4 · ninja -C build test · meson test -C build
  gcc -Wall -I/usr/include/x -Iinclude -o build/a a.c -lm · g++-13 -std=c++20 a.cpp · ./build/unit_tests --gtest_filter=A.* · ./a.out
  bazel test //src/... //lib:a_test · swift test · zig build test · ./scripts/test.sh · ./run_tests.sh -v · ./configure
  mvn -o -pl core -am test · mvn clean package -DskipTests · mvn spotless:check · mvn -f a/pom.xml -ntp verify · mvn -Pdeploy test
  ./gradlew check -x publish · gradle -p app test --tests '*Deploy*' · ./gradlew installDist · java -cp out:lib/a.jar com.a.Main · java -jar a.jar
  javac -d out src/A.java · sbt 'testOnly a.B' · dotnet format --verify-no-changes · dotnet run --project src/A · dotnet bin/a.dll
  dotnet test --logger 'trx;LogFileName=r.trx' /nologo · dotnet --info
  bundle exec rake test · bin/rails test -n /login/ · rspec -e '/api works' · ruby -Ilib -Itest test/a_test.rb -n /adds/ · rubocop -a
  vendor/bin/phpunit --filter /a/ · php artisan test · php -l src/A.php · composer test · php -d memory_limit=1G vendor/bin/phpstan analyse
  mix test · flutter test · prove -lr t · just test · shellcheck scripts/a.sh · terraform validate
  git --version · git -C src status -sb · git diff --cached --stat · git diff main...HEAD -U5 -w · git log -5 --format=%h:%s --since '1 week ago'
  git log -p -S token -- src · git log --follow src/a.ts · git log -L 1,5:src/a.ts · git blame -L10,20 src/a.ts · git show abc1234 --stat
  git show HEAD~2:.env.example · git branch -a · git branch --list 'fix/*' · git branch --contains HEAD · git tag -l 'v*' · git stash list
  git ls-files -co --exclude-standard · git rev-parse --abbrev-ref HEAD · git grep -inE 'a|b' · git grep -e .env · git grep .env
  git shortlog -sn HEAD · git reflog -5 · git cat-file -p HEAD:src/a.ts · git diff -- . ':!.env' · git log --grep .env · git ls-tree -r HEAD
`;

const REFUSED = {
  program_not_allowed: `
    sh a.sh · /bin/bash -c x · BASH.EXE · zsh5 · pwsh -Command x · xargs node · timeout 5 npm test · sudo -n true · wget x · ssh h
    sed -i s/a/b/ a · awk 1 a · mv a b · chmod +x a · docker run x · apt-get install x · pipx run x · uvx ruff · head a · grep -r a .
    ls · unknown-tool · ./npm test · src/node a.js · bin/pytest · tests/git status · node_modules/.bin/git log · ../ws-other/test.sh
    /tmp/node a.js · /usr/bin/../../tmp/node · ./deploy.sh · node_modules/.bin/cowsay · node_modules/a/test.sh · tests/cat a · rg a
    npx cowsay · npx vitest@latest · npx rimraf dist · npm exec -- sh -c x · pnpm exec bash · pnpm sh -c x · yarn exec curl x · pnpm cat a
    bundle exec sh · poetry run curl x · uv run whoami · uv run --color never bash · uv run git show · c8 sh -c x · yarn workspace a exec sh
    uv run npx pnpm exec env · composer exec bash · python -m twine upload · pnpm --color test sh · python -m base64 a`,
  subcommand_not_allowed: `
    npm ci · npm isntall x · npm --loglevel silent install · npm --tag test install · npm publish · npm config set a b · npm run deploy
    pnpm add x · pnpm -r up · pnpm dlx x · pnpm --filter a install · pnpm recursive install · yarn · yarn --frozen-lockfile · yarn workspace a add x
    yarn npm publish · bun install · bun exec x · deno eval 1 · deno run https://example.invalid/a.ts · npx playwright install
    pip3 install x · python -Im pip install x · python -m ensurepip · python -m http.server · python -m timeit 1 · python -m pip.__main__ install x
    python setup.py install · python manage.py shell -c 1 · uv pip install x · uv sync · poetry add x · coverage run -m pip install x
    cargo install x · cargo +nightly publish · cargo -q add x · go get x · go install ./... · go run example.invalid/a@latest · go mod download
    make install · mvn clean install · mvn exec:exec · mvn org.a:b:1:c · ./gradlew build :a:publishToMavenLocal · sbt 'eval 1'
    dotnet add package x · dotnet nuget push a · dotnet tool install x · bundle · bundle install · gem install x · rails runner 1
    rake release · composer require x · php artisan tinker · mix deps.get · flutter pub add x · terraform apply
    git commit -m x · git checkout . · git stash · git stash pop · git stash show -p · git reset --hard · git fetch · git branch new · git tag v1
    git reflog expire --all · git worktree add x · git archive HEAD · git format-patch -1 · git difftool · git config -l · git st · git`,
  option_not_allowed: `
    node -p 1 · node -pe 1 · node --print=1 · node -r x -e 1 · node --stack-size 99 -e 1 · node --import data:text/javascript,1 a.js · node -
    npx tsx -e 1 · pnpm node -e 1 · yarn node --eval 1 · bun -e 1 · python -c1 · python -W ignore -c 1 · uv run python -c 1 · ruby -we 1
    perl -pi -e 1 a · php -r 1 · Rscript -e 1 · rake -e 1 · mix run -e 1 · pylint --init-hook=1 a · make --eval=a:b · make --ev a · make -sE a
    npx -p x tsc · npx --package=x tsc · npm exec -c x · pnpm exec -c x · npm test --script-sh=x · npm test --node-options=-r · pnpm --config.scriptShell=x test
    uv run --with=x pytest · mypy --install-types · go vet -vettool=x · go test --exec=x · go build -ldflags=-extld=x · go env -w A=b
    cargo --config=a test · rustc -C linker=x a.rs · make .SHELLFLAGS=-c · make SHELL:=x · make CC=x · make 'A=$(shell x)' · make -f -
    cmake -E rm a · cmake --install build · cmake --build b --target install · cmake -DCMAKE_C_COMPILER_LAUNCHER=x . · gcc -wrapper x a.c · gcc -fplugin=x a.c
    mvn -Dexec.executable=x test · mvn -D jvm=x test · gradle -Ia.gradle test · gradle --init-script a test · java -XX:OnError=x A · bazel test --run_under=x a
    dotnet build /p:PreBuildEvent=x · dotnet build -p:A=1,PostBuildEvent=x -t:Publish · prove --exec x · just --shell x test
    git --exec-path=. status · git --config-env=a=b log · git -p log · git --work-tree=. status · git diff --no-index a b · git show --textconv
    git log --out=a · git log --show-signature · git log -p --full-diff a · git status -v · git diff -Oa · git blame --contents a b
    git grep -f a · git grep --no-index a · git cat-file --batch · git branch -m a b · git tag -d a · git log --help · git diff --submodule=diff`,
  outside_workspace: `
    node ../a.js · node /etc/a.js · pytest ~/a · make -C.. · make --directory=/tmp · npm --prefix .. test · go -C ../x test · go test ../...
    pytest --cov-report=xml:../a · java -cp a:../b A · gcc -I../x a.c · gcc @../a · tsc --outDir /tmp/a · node --import file:///tmp/a.js a.js
    dotnet build /p:OutDir=../a · mvn -Da=/etc/a test · make A=../b · npm test -- ../a · node a.js /usr/lib/../../etc/passwd · node '..\\a.js'
    node 'C:\\a.js' · git -C .. status · git diff -- ../a · git show HEAD:../a · cd .. && npm test · cd src && node ../../a.js`,
  secret_path: `
    node .env · node a.js certs/a.pem · node --env-file .ENV a.js · npx prettier .env.local · pytest -c .aws/config · make -f.env · gcc @.env
    cd .ssh && make · make -C .aws · make -C src -f ../.npmrc · git show HEAD:./.env · git show :0:.env · git show 'HEAD@{1 day ago}:a/.env'
    git diff HEAD:.env..HEAD:a · git log -L1,2:.env · git diff ':(icase).ENV' · git grep a HEAD:.ssh · git cat-file blob abcd1234 · git annotate id_rsa`,
  vcs_internals: "node .git/hooks/a · tsc --outDir .git · cd .git && git log",
  protected_path:
    "go build -o .husky/pre-commit · pytest --junitxml=.vscode/tasks.json · prettier --write .github/workflows/a.yml",
};

test.each(rows(ORDINARY))("allows %s", (command) => {
  expect(judge(command)).toEqual(expect.objectContaining({ ok: true }));
});

describe.each(Object.entries(REFUSED))("%s", (code, commands) => {
  test.each(rows(commands))("refuses %s", (command) => {
    expect(judge(command)).toMatchObject({ ok: false, code, message: expect.stringMatching(/^Refused/) });
  });
});

describe("the operator's lists", () => {
  const allowing = (...names) => ({ rules: { extra_allowed_executables: names } });

  test("an extra allow adds a program by name or path, and its arguments are still judged", () => {
    expect(judge("cat a", allowing("cat")).ok).toBe(true);
    expect(judge("cat .env", allowing("cat")).code).toBe("secret_path");
    expect(judge("tools/gen", allowing("./tools/gen")).ok).toBe(true);
    expect(judge("other/gen", allowing("./tools/gen")).ok).toBe(false);
    expect(judge("/opt/n/bin/node a.js", allowing("/opt/n/bin/node")).ok).toBe(true);
    expect(judge("rg a", allowing("rg")).ok).toBe(true);
  });

  test.each([
    "bash -c x",
    "curl x",
    "rm a",
    "sudo x",
    "pip install x",
    "git push",
    "node -e 1",
    "rg --pre x a",
    "./git log",
  ])("an extra allow does not lift the refusal of %s", (command) =>
    expect(judge(command, allowing(command.split(" ")[0])).ok).toBe(false),
  );

  test.each(["pytest", "python -m pytest", "uv run pytest", ".venv/bin/pytest", "PYTEST.exe"])(
    "an extra deny stops %s",
    (command) => {
      const rules = { extra_denied_executables: ["pytest"], extra_allowed_executables: ["pytest"] };
      expect(judge(command, { rules }).message).toContain("extra_denied_executables");
    },
  );
});

test("reports the paths that may be links", () => {
  expect(judge("node a.js ../b", { workdir: "src" }).namedPaths).toEqual(["src", "src/a.js", "b"]);
});

test("a root with list separators in its name is still one path", () => {
  expect(judge(["node", "/a,b/c=d/e.js"], { root: "/a,b/c=d" }).ok).toBe(true);
});
