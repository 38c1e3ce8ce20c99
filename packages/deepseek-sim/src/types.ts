import type { ChatOptions } from "./chat/script.js";
import type { RecordedRequest } from "./record.js";
import type { WebOptions } from "./web/options.js";

export interface SimulatorOptions extends ChatOptions {
  web?: WebOptions;
  apiKey?: string;
}

export interface Simulator {
  /** The origin, without a trailing slash. */
  url: string;
  apiKey: string;
  requests: RecordedRequest[];
  /** Connections accepted so far. */
  readonly connections: number;
  close(): Promise<void>;
}
