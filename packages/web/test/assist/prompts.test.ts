import { expect, test } from "vitest";
import { choosePrompt } from "../../src/assist/prompts.js";

const candidates = Array.from({ length: 50 }, (_, at) => ({ number: at + 1, source: "", text: "Text." }));

test.each([
  ["12, 7, 12", [12, 7]],
  ["[12], [7].", [12, 7]],
  ["12 7\n3", [12, 7, 3]],
  ["12，7、3。", [12, 7, 3]],
  ["Passages 12 and 7", [12, 7]],
  ["**Answer:** 12, 7", [12, 7]],
  ['```json\n{"passages": [12, 7]}\n```', [12, 7]],
  ["1. [12]\n2. [7]", [12, 7]],
  ["1. 12\n2. 7", [12, 7]],
  ["- 12\n- 7", [12, 7]],
  ["12, 7\n\nThe first says that it waits 30 seconds.", [12, 7]],
  ["12, 7. The first says that it waits 30 seconds.", [12, 7]],
  ["It waits 30 seconds, as [12] says.", [12]],
  ["0, 51, 12, 99999999999999999999", [12]],
  ["None.", []],
  ["0, 51", undefined],
  ["-1", undefined],
  ["2.5", undefined],
  ["It waits 30 seconds.", undefined],
  ["30 seconds", undefined],
  ["I cannot help with any of these 50 passages.", undefined],
  ["", undefined],
])("the choice %j reads as %j", (reply, numbers) => {
  expect(choosePrompt(candidates, "How long?").read(reply)).toEqual(numbers);
});
