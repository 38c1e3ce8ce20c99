import { expect, test } from "vitest";
import { scripted } from "../fixtures.js";

const replyTo = async (text, request) => (await scripted([{ text }])).ask(request);

const dsml = (tag, wrapper) =>
  [
    `<${tag}${wrapper}>`,
    `<${tag}invoke name="write">`,
    `<${tag}parameter name="file_path" string="true">a</${tag}parameter>`,
    `<${tag}parameter name="content" string="true">\n 12 \`\`\` </b>\n</${tag}parameter>`,
    `</${tag}invoke>`,
    `<${tag}invoke name="Read">`,
    `<${tag}parameter name="file_path" string="true">a</${tag}parameter>`,
    `<${tag}parameter name="limit" string="false">5</${tag}parameter>`,
    `</${tag}invoke>`,
    `</${tag}${wrapper}>`,
  ].join("\n");
const V4 = dsml("｜DSML｜", "tool_calls");

test.each([
  V4,
  dsml("｜DSML｜ ", "calls"),
  dsml("｜｜DSML｜｜ ", "calls"),
  dsml("|DSML|", "tool_calls"),
  dsml("", "function_calls"),
])("complete markup is recovered (%#)", async (markup) => {
  const { message } = await replyTo(`Writing it.\n\n${markup}\n`);
  expect(message.calls.map((call) => [call.name, JSON.parse(call.arguments)])).toEqual([
    ["write", { file_path: "a", content: "\n 12 ``` </b>\n" }],
    ["Read", { file_path: "a", limit: 5 }],
  ]);
  expect(message.calls[0].id).not.toBe(message.calls[1].id);
  expect(message.text).toBe("Writing it.");
});

test.each([
  V4.slice(0, 150),
  V4.slice(0, -60),
  "<｜DSML｜tool_calls",
  "Done.</｜DSML｜ invoke>",
  `The file says:\n\`\`\`\n${V4}\n\`\`\``,
  `${V4}\nis what the file says.`,
  '<tool_call>{"name":"Read"}</tool_call>',
  '{"name": "Read", "arguments": {"file_path": "a"}}',
  'Read({"file_path": "a"})',
])("other markup is reported as a garbled call (%#)", async (text) => {
  const { garbledCall, message } = await replyTo(text);
  expect([garbledCall, message.calls]).toEqual([true, []]);
  expect(message.text).not.toMatch(/DSML|Read/);
});

test.each([
  ["names a tag in a code span", "The parser looks for `<｜DSML｜tool_calls>`.", {}],
  ["was offered no tools", V4, { tools: [] }],
])("an answer that %s stays whole", async (_, text, request) => {
  const { garbledCall, message } = await replyTo(text, request);
  expect([garbledCall, message.text, message.calls]).toEqual([undefined, text, []]);
});
