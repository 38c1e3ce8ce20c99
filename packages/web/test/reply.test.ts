import { expect, test } from "vitest";
import { upstreamFailure } from "../src/reply.js";

test("a bearer value is masked, however short", () => {
  const { message } = upstreamFailure({ status: 400, message: 'Bad header "bearer a.b".' });
  expect(message).toBe('API 400: Bad header "Bearer [REDACTED]".');
});
