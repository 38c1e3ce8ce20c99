import type { HttpRequest, Transport } from "../transport/transport.js";
import { type ApiFailure, type ApiOutcome, aborted, permanent, proxyRefused, tooLarge, transient } from "./failure.js";

const MAX_ERROR_BYTES = 64 * 1024;
const CERTIFICATE_ERROR = /CERT|UNABLE_TO_VERIFY/;
/** Undici's words for a tunnel or a SOCKS connection that was denied for its credentials. */
const PROXY_REFUSAL = /\(40[17]\)|^Authentication failed/;

export interface Receiver {
  signal: AbortSignal;
  maxBytes: number;
  /** Takes the body of a successful reply as it arrives, in place of `text`. */
  onData?(chunk: Buffer): void;
}

export type HttpOutcome = ApiOutcome<{ status: number; retryAfter?: string; text: string }>;

/** One request and its whole reply, whatever the status. */
export async function exchange(
  transport: Transport,
  { origin, ...request }: Omit<HttpRequest, "signal"> & { origin: string },
  { signal, maxBytes, onData }: Receiver,
): Promise<HttpOutcome> {
  if (signal.aborted) return aborted();
  const chunks: Buffer[] = [];
  let status = 0;
  let retryAfter: string | undefined;
  try {
    const { statusCode, headers, body } = await transport.request({ ...request, signal });
    status = statusCode;
    retryAfter = headers["retry-after"]?.toString();
    if (status < 300 && Number(headers["content-length"]) > maxBytes) {
      body.on("error", () => {}).destroy();
      return tooLarge(maxBytes);
    }
    let bytes = 0;
    // Leaving this loop early hangs up.
    for await (const chunk of body) {
      bytes += chunk.length;
      if (bytes > maxBytes) return tooLarge(maxBytes);
      if (status < 300 && onData) onData(chunk);
      else chunks.push(chunk);
      if (status >= 300 && bytes > MAX_ERROR_BYTES) break;
    }
  } catch (error) {
    if (signal.aborted) return aborted();
    if (status < 300) return broken(error as NodeJS.ErrnoException, origin, status > 0);
  }
  return { ok: true, status, retryAfter, text: Buffer.concat(chunks).toString() };
}

function broken(error: NodeJS.ErrnoException, origin: string, midReply: boolean): ApiFailure {
  const cause = (error.message || error.code || error.name).trim();
  if (CERTIFICATE_ERROR.test(String(error.code))) {
    const advice = "If a proxy inspects TLS, point NODE_EXTRA_CA_CERTS at its certificate.";
    return permanent("connection_failed", `The certificate of ${origin} is not trusted (${cause}). ${advice}`);
  }
  if (PROXY_REFUSAL.test(cause)) return proxyRefused();
  return transient(
    "connection_failed",
    midReply
      ? `The connection to ${origin} broke during the reply (${cause}). Try again.`
      : `Could not reach ${origin} (${cause}). Check the network, the base URL and the proxy variables.`,
  );
}
