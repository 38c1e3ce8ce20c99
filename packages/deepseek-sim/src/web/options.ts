import * as z from "zod";
import type { RecordedRequest } from "../record.js";
import type { WebFaultName } from "./faults.js";

export const searchBodySchema = z.object({
  query: z.string(),
  count: z.int().optional(),
  ori_question: z.string().nullish(),
  localization: z.string().optional(),
  need_content: z.boolean().optional(),
});

export type SearchBody = z.output<typeof searchBodySchema>;

export interface Page {
  title: string;
  content: string;
}

/** Fields of a search result, by their wire names. Missing ones are filled in; wrong types are sent as given. */
export type SearchHit = Record<string, unknown>;

export interface WebOptions {
  pages?: Record<string, Page> | ((url: string) => Page | undefined | Promise<Page | undefined>);
  /** By default, the pages in `pages` that hold a word of the query. */
  search?: readonly SearchHit[] | ((body: SearchBody) => readonly SearchHit[] | Promise<readonly SearchHit[]>);
  /** `false` serves fetched pages as documented, without the backslashes that the live service adds. */
  escape?: boolean;
  /** One for each valid request in turn, `undefined` standing for a normal reply. */
  faults?: readonly (WebFaultName | undefined)[] | ((request: RecordedRequest) => WebFaultName | undefined);
  /** Requests a second on each route, beyond which the answer is 429. Unlimited by default. */
  qps?: number;
  delayMs?: number;
}
