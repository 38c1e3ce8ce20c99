import type * as z from "zod";

export interface WebEndpoint<Body> {
  schema: z.ZodType<Body>;
  /** The message of the 400 that a well-typed body earns, if any. */
  check(body: Body): string | undefined;
  answer(body: Body): Promise<object | undefined>;
}
