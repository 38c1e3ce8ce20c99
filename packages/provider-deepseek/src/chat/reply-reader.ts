import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { parseFields } from "../http/json.js";
import { Draft } from "./draft.js";

const LEADING_COMMENTS = /^(?:\s*:[^\n]*)*/;

/** Reads a reply from its bytes, wherever they were split. */
export class ReplyReader {
  readonly draft = new Draft();
  /** The stream said `[DONE]`. */
  done = false;
  /** Part of the reply was not the API's JSON, so the draft may have a hole in it. */
  garbled = false;
  readonly #decoder = new StringDecoder("utf8");
  readonly #parser = createParser({ onEvent: (event) => this.#onEvent(event) });
  /** What has come since the last event. It is plain JSON when the service fails early or does not stream. */
  #unframed = "";
  #sawEvent = false;

  get unframedChars(): number {
    return this.#unframed.length;
  }

  write(bytes: Buffer): void {
    const text = this.#decoder.write(bytes);
    this.#unframed += text;
    this.#parser.feed(text);
  }

  /** Call when the body has ended cleanly. */
  end(): void {
    const unframed = this.#unframed;
    // The last event need not be followed by a blank line.
    this.#parser.feed("\n\n");
    if (this.#sawEvent) return;
    const json = unframed.replace(LEADING_COMMENTS, "").trim();
    if (json) this.#add(json);
  }

  #onEvent({ event, data }: EventSourceMessage): void {
    this.#sawEvent = true;
    this.#unframed = "";
    if (this.done || data === "" || event === "ping") return;
    if (data.startsWith("[DONE]")) this.done = true;
    else this.#add(data);
  }

  #add(json: string): void {
    const chunk = parseFields(json);
    if (chunk) this.draft.add(chunk);
    else this.garbled = true;
  }
}
