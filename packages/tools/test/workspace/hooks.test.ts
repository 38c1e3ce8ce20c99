import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { workspaceWith } from "../workspace-fixture.js";

const MOVED = "[core]\n\thooksPath = tools/hooks\n";

async function errorsOf(arrange) {
  const ws = await workspaceWith({ "tools/hooks/pre-commit": "old" });
  ws.git("init");
  const env = { ...ws.spec.env, HOME: ws.at("../home"), ...arrange(ws) };
  const { write } = await ws.open({ env });
  return [await write("tools/hooks/pre-push", "x"), await write("tools/other", "x")].map(({ error }) => error);
}

test.each(
  Object.entries({
    "the user's settings": (ws) => ws.put("../home/.gitconfig", MOVED),
    "the user's settings, in other letters": (ws) =>
      ws.put("../home/.gitconfig", MOVED.toUpperCase().replace(/=.*/, "=tools/hooks")),
    "the user's settings under .config": (ws) => ws.put("../home/.config/git/config", MOVED),
    "the user's settings under XDG_CONFIG_HOME"(ws) {
      ws.put("../xdg/git/config", MOVED);
      return { XDG_CONFIG_HOME: ws.at("../xdg") };
    },
    "an included file"(ws) {
      ws.put("../more", MOVED);
      ws.git("config", "include.path", ws.at("../more"));
    },
    "a file that is included for this folder"(ws) {
      ws.put("../more", MOVED);
      ws.put("../home/.gitconfig", `[includeIf "gitdir:${ws.root}/"]\n\tpath = ${ws.at("../more")}\n`);
    },
    "the work tree's own settings"(ws) {
      ws.git("config", "extensions.worktreeConfig", "true");
      ws.git("config", "--worktree", "core.hooksPath", "tools/hooks");
    },
    "a link at .git/hooks"(ws) {
      rmSync(ws.at(".git/hooks"), { recursive: true, force: true });
      symlinkSync("../tools/hooks", ws.at(".git/hooks"));
    },
  }),
)("hooks that are moved by %s are protected", async (_, arrange) => {
  expect(await errorsOf(arrange)).toEqual(["protected_path", undefined]);
});

test("a folder that git takes no hooks from is not", async () => {
  expect(await errorsOf(() => {})).toEqual([undefined, undefined]);
});
