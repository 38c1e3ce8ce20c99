import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { createSandbox, toAiSdk } from "@understudy/agent-sandbox";
import { generateText, stepCountIs } from "ai";

const { DEEPSEEK_API_KEY: apiKey, DEEPSEEK_BASE_URL: baseURL = "https://api.deepseek.com" } = process.env;
const deepseek = createOpenAICompatible({ name: "deepseek", apiKey, baseURL });

const sandbox = await createSandbox({ root: "." });
const { text } = await generateText({
  model: deepseek("deepseek-flash"),
  tools: toAiSdk(sandbox.tools),
  stopWhen: stepCountIs(20),
  prompt: "Make the tests pass.",
}).finally(sandbox.close);
console.log(text);
