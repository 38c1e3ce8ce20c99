import * as z from "zod";
import type { WebEndpoint } from "./endpoint.js";
import type { WebOptions } from "./options.js";

/** What the live service does to every fetched page. */
export function escapePunctuation(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&");
}

export function fetchEndpoint({ pages = {}, escape: escaped = true }: WebOptions): WebEndpoint<{ url: string }> {
  return {
    schema: z.object({ url: z.string() }),
    check({ url }) {
      if ([...url].length > 8192) return "'url' must be at most 8192 characters";
      if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) return "'url' must be a valid http or https URL";
      const { username, password } = new URL(url);
      return username || password ? "'url' must not contain credentials" : undefined;
    },
    async answer({ url }) {
      const page = typeof pages === "function" ? await pages(url) : (pages[url] ?? pages[url.replace(/#.*/s, "")]);
      return page && { title: page.title, content: escaped ? escapePunctuation(page.content) : page.content };
    },
  };
}
