import { expect, test } from "vitest";
import { readerOf } from "../setup.js";

const headingsOf = (page) =>
  readerOf(page)
    .outline(5000)
    .outline.map(({ heading }) => heading);
const inManual = (text) => `# Guide\n\nAn introduction.\n\n## Install\n\nRun this:\n\n${text}\n\n## Use\n\nCall it.`;

test.each([
  "# install it\nnpm install x",
  "# Install the package\n\npip install x",
  "cd x\n# Then build\nmake",
  "x = 1\n\n# prints 1\n\nThat is all.",
  "# First line of a comment\n# Second line of it.\nFROM node",
  "#\n# Boxed\n#\nPort 22",
  "    # indented\n    run()",
  "#!/bin/sh\n#include <a.h>",
  "```md\n## Fenced\n\nText.\n```",
  "# Settings\n[server]\nport = 1",
])("code is no heading: %j", (code) => {
  expect(headingsOf(inManual(code))).toEqual(["Guide", "Install", "Use"]);
});

test.each([
  ["# One\n\nFirst text.\n\n# Two\n\nSecond text.", ["One", "Two"]],
  ["# One\nFirst text.\n# Two\nSecond text.", ["One", "Two"]],
  ["# 甲\n\n正文\n\n## 乙\n\n正文\n\n# 丙\n\n正文", ["甲", "乙", "丙"]],
  ["## a.b()\nconst x = 1;\n## c\ny()", ["a.b()", "c"]],
  ["# A\r\n\r\nText.\r\n\r\n## B\r\n\r\nText.", ["A", "B"]],
  ["Title\n=====\n\nText.\n\nPart\n----\n\nText.\n\n---\n\nEnd.", ["Title", "Part"]],
  ["```\n\n## After an open fence\n\nText.", ["After an open fence"]],
  [
    "## SQLite#\n\n## C#\n\n## 1\\. Intro\n\n## `__init__` and __new__\n\n## **Bold** ##",
    ["SQLite", "C#", "1. Intro", "__init__ and __new__", "Bold"],
  ],
])("finds the headings of %j", (page, headings) => {
  expect(headingsOf(page)).toEqual(headings);
});
