import type { ExecaMethod } from "execa";
import * as z from "zod";
import type { Fixture } from "./fixture.js";
import type { Call, Scenario } from "./scenario.js";

/** One model API, as far as a host needs it. */
export interface Dialect {
  path: string;
  /** The text of the newest tool result in a request. */
  lastResult(request: unknown): string;
  /** The server-sent events of a reply that makes `call`, or that ends the run. */
  events(call: Call | undefined, id: string): { type: string; [field: string]: unknown }[];
}

export interface Host extends Dialect {
  name: string;
  scenario(): Scenario;
  /** Sets the host up as docs/install.md says, and runs it to the end of one prompt. */
  run(spec: { run: ExecaMethod; fixture: Fixture; modelUrl: string; scenarioEnded: Promise<unknown> }): Promise<void>;
}

export const DUMMY_KEY = "dummy-key-for-a-mock-model";

const textSchema = z.union([z.string(), z.array(z.object({ text: z.string() }))]);

/** A result's text, or its JSON when it is not text, as after a tool search. */
export function shownText(content: unknown): string {
  const text = textSchema.safeParse(content).data ?? JSON.stringify(content ?? "");
  return Array.isArray(text) ? text.map((part) => part.text).join("\n") : text;
}

export const isWebTool = ({ tool }: Call) => tool === "fetch";
