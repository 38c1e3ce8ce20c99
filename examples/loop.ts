import { createSandbox, runLoop } from "@understudy/agent-sandbox";
import { createChatModel, createClient } from "@understudy/provider-deepseek";

const { DEEPSEEK_API_KEY: apiKey = "", DEEPSEEK_BASE_URL: baseUrl = "https://api.deepseek.com" } = process.env;
const client = createClient({ apiKey, baseUrl, env: process.env });

const sandbox = await createSandbox({ root: "." });
const { stop, conclusion } = await runLoop({
  model: createChatModel(client, { model: "deepseek-flash" }),
  tools: sandbox.tools,
  messages: [{ role: "user", text: "Make the tests pass." }],
  budgets: { max_turns: 20, max_cost_usd: 0.1 },
});
console.log(conclusion?.kind === "text" ? conclusion.text : stop);
await Promise.all([sandbox.close(), client.close()]);
