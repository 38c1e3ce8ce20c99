import type { IncomingHttpHeaders } from "node:http";

export interface WireUsage {
  prompt_tokens: number;
  completion_tokens: number;
  total_tokens: number;
  prompt_tokens_details: { cached_tokens: number };
  completion_tokens_details?: { reasoning_tokens: number };
  prompt_cache_hit_tokens: number;
  prompt_cache_miss_tokens: number;
}

export interface RecordedRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  /** The parsed JSON. Absent when there is none, or with `keepBodies: false`. */
  body?: unknown;
  bytes: number;
  /** 0 until the reply starts, and for good when it never does. */
  status: number;
  /** Which connection carried it, counted from 1. */
  connection: number;
  /** When it arrived, by `performance.now()`. */
  at: number;
  usage?: WireUsage;
  fault?: string;
  /** The message of the error that was sent. */
  error?: string;
}
