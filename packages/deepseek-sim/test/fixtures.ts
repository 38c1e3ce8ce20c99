import { onTestFinished } from "vitest";
import { startSimulator } from "../src/index.js";

export const user = (content) => ({ role: "user", content });
export const tool = (name, extra = {}) => ({ type: "function", function: { name, ...extra } });

export async function simulate(options = {}) {
  const simulator = await startSimulator({ script: () => ({ text: "Ok" }), ...options });
  onTestFinished(() => simulator.close());
  const post = (path, body, headers = {}) =>
    fetch(simulator.url + path, {
      method: "POST",
      headers: { authorization: `Bearer ${simulator.apiKey}`, "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
  const chat = (fields = {}) =>
    post("/chat/completions", { model: "deepseek-flash", messages: [user("Go")], ...fields });
  return { simulator, post, chat, json: async (fields = {}) => (await chat(fields)).json() };
}
