import { keepHead } from "@understudy/agent-loop";

export function shorten(text: string, max: number): string {
  return text.length <= max ? text : keepHead(text, max);
}
