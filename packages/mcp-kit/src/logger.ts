import { appendFileSync } from "node:fs";
import { createRedactor } from "@understudy/policy/redaction";
import { forTerminal } from "./terminal.js";

export const LOG_LEVELS = ["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];
export type LogFields = Record<string, string | number | boolean | undefined>;

export interface LoggerOptions {
  level?: LogLevel;
  /** Records go here in place of stderr. */
  file?: string | null;
  secrets?: string[];
}

export interface Logger {
  log(level: LogLevel, event: string, fields?: LogFields): void;
  mask(text: string): string;
  /** For a server that reads its settings after it has started. */
  configure(options: LoggerOptions): void;
}

/** A host that never reads stderr must not make the server's memory grow. */
const MAX_UNREAD_BYTES = 1 << 20;

const quote = (value: string) => (/^[\w./:@+-]+$/.test(value) ? value : forTerminal(JSON.stringify(value)));

function toStderr(line: string) {
  if (process.stderr.writableLength < MAX_UNREAD_BYTES) process.stderr.write(line);
}

/** Writes `event key=value` records, one a line. Never to stdout, which carries the protocol. */
export function createLogger(initial: LoggerOptions = {}): Logger {
  let options = initial;
  let redactor = createRedactor(initial.secrets ?? []);
  return {
    mask: (text) => redactor.mask(text),
    configure(next) {
      options = next;
      redactor = createRedactor(next.secrets ?? []);
    },
    log(level, event, fields = {}) {
      if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(options.level ?? "INFO")) return;
      const pairs = Object.entries(fields).flatMap(([key, value]) =>
        value === undefined ? [] : `${key}=${quote(redactor.mask(String(value)))}`,
      );
      const line = `${[new Date().toISOString(), level, event, ...pairs].join(" ")}\n`;
      if (!options.file) return toStderr(line);
      try {
        appendFileSync(options.file, line, { mode: 0o600 });
      } catch (error) {
        toStderr(`${line.trimEnd()} log_file_error=${quote(String(error))}\n`);
      }
    },
  };
}
