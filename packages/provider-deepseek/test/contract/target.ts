import { DEFAULT_BASE_URL } from "../../src/options.js";
import { connect, simulate } from "../fixtures.js";

/** The real API when `UNDERSTUDY_LIVE=1`; otherwise the simulator, set up to give what the real one should. */
export async function contractClient(simulation, overrides = {}) {
  if (process.env.UNDERSTUDY_LIVE !== "1") return connect((await simulate(simulation)).url, overrides);
  const apiKey = process.env.DEEPSEEK_API_KEY || process.env.DS_API_KEY;
  if (!apiKey) throw new Error("The live tests need a key: set DEEPSEEK_API_KEY.");
  return connect(DEFAULT_BASE_URL, { apiKey, env: process.env, ...overrides });
}
