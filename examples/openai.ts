import { createSandbox, toOpenAI } from "@understudy/agent-sandbox";
import OpenAI from "openai";

const { DEEPSEEK_API_KEY: apiKey = "", DEEPSEEK_BASE_URL: baseURL = "https://api.deepseek.com" } = process.env;
const client = new OpenAI({ apiKey, baseURL });

const sandbox = await createSandbox({ root: "." });
const runner = client.chat.completions.runTools({
  model: "deepseek-flash",
  // runTools drops the reasoning that DeepSeek needs sent back, so thinking is off.
  reasoning_effort: "none",
  tools: toOpenAI(sandbox.tools),
  messages: [{ role: "user", content: "Make the tests pass." }],
});
console.log(await runner.finalContent().finally(sandbox.close));
