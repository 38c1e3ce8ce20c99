import type { LoopEvent, Message } from "@understudy/agent-loop";

/** What one conversation has shown the worker, including what compaction has since dropped. */
export class Sightings {
  readonly #texts: string[] = [];
  /** The arguments of the commands in the conversation that this one continues. */
  readonly earlierCommands: string[];
  hasLooked: boolean;

  constructor(history: readonly Message[]) {
    const calls = history.flatMap((message) => (message.role === "assistant" ? message.calls : []));
    this.earlierCommands = calls.filter(({ name }) => name === "Run").map((call) => call.arguments);
    this.hasLooked = calls.some(({ name }) => name !== "Finish");
  }

  readonly watch = (event: LoopEvent): void => {
    if (event.type === "tool_finished" && event.name !== "Finish" && !event.result.error) this.hasLooked = true;
    if (event.type !== "history_appended") return;
    for (const { role, text } of event.messages) if (role !== "assistant") this.#texts.push(text);
  };

  get text(): string {
    return this.#texts.join("\n");
  }
}
