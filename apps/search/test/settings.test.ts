import { expect, test } from "vitest";
import { readSettings } from "../src/settings.js";

test.each([
  ["DS_MAX_OUTPUT_CHARS", "1e4"],
  ["DS_MAX_OUTPUT_CHARS", ""],
  ["DS_READ_DEFAULT_CHARS", "12001"],
  ["DS_RESULT_TTL_DAYS", "3000000"],
  ["DS_RESULT_MAX_BYTES", "-1"],
  ["DS_RESULT_MAX_BYTES", "99999999999999999999"],
  ["DS_RESULT_DIR", "relative"],
  ["DS_RESULT_DIR", ""],
  ["DS_BASE_URL", "example.com"],
  ["DS_TIMEOUT_SECONDS", "0"],
])("%s=%j is refused by name", (variable, value) => {
  expect(readSettings({ [variable]: value }).problems[0]).toMatch(new RegExp(`^${variable}: `));
});

test("the default page shrinks with the cap, and DS_API_KEY comes first", () => {
  const { settings } = readSettings({ DS_MAX_OUTPUT_CHARS: "2000", DS_API_KEY: "one", DEEPSEEK_API_KEY: "two" });
  expect(settings).toMatchObject({
    client: { apiKey: "one" },
    options: { max_output_chars: 2000, read_default_chars: 2000 },
    store: { ttl_days: 7, max_bytes: 536_870_912 },
  });
});
