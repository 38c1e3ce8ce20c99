import type { Dispatcher } from "undici";
import { aborted, type Failure, permanent, type Result, tooLarge, transient } from "./failure.js";

const MAX_ERROR_BYTES = 64 * 1024;
const CERTIFICATE_ERROR = /CERT|UNABLE_TO_VERIFY/;

export interface Receiver {
  signal: AbortSignal;
  maxBytes: number;
  /** Takes the body of a successful reply as it arrives, in place of `text`. */
  onData?(chunk: Buffer): void;
}

export type Answer = Result<{ status: number; retryAfter?: string; text: string }>;

/** One request and its whole reply, whatever the status. The handler API spares a stream and its ticks per chunk. */
export function exchange(dispatcher: Dispatcher, request: Dispatcher.DispatchOptions, receiver: Receiver) {
  const { signal, maxBytes, onData } = receiver;
  return new Promise<Answer>((resolve) => {
    if (signal.aborted) return resolve(aborted());
    const chunks: Buffer[] = [];
    let control: Dispatcher.DispatchController | undefined;
    let bytes = 0;
    let status = 0;
    let retryAfter: string | undefined;

    const received = (): Answer => ({ ok: true, status, retryAfter, text: Buffer.concat(chunks).toString() });
    const settle = (answer: Answer) => {
      signal.removeEventListener("abort", cancel);
      resolve(answer);
    };
    const hangUp = (answer: Answer) => {
      settle(answer);
      control?.abort(new Error("The reply is no longer wanted."));
    };
    const cancel = () => hangUp(aborted());
    signal.addEventListener("abort", cancel);

    dispatcher.dispatch(request, {
      onRequestStart(controller) {
        control = controller;
        if (signal.aborted) cancel();
      },
      onResponseStart(_controller, statusCode, headers) {
        status = statusCode;
        retryAfter = headers["retry-after"]?.toString();
        if (status < 300 && Number(headers["content-length"]) > maxBytes) hangUp(tooLarge(maxBytes));
      },
      onResponseData(_controller, chunk) {
        bytes += chunk.length;
        if (bytes > maxBytes) return hangUp(tooLarge(maxBytes));
        if (status < 300 && onData) return onData(chunk);
        chunks.push(chunk);
        if (status >= 300 && bytes > MAX_ERROR_BYTES) hangUp(received());
      },
      onResponseEnd: () => settle(received()),
      onResponseError: (_controller, error) => settle(status >= 300 ? received() : broken(error, request, status > 0)),
    });
  });
}

function broken(error: Error & { code?: string }, { origin }: Dispatcher.DispatchOptions, midReply: boolean): Failure {
  if (error.code === "UND_ERR_DESTROYED") return aborted();
  const cause = (error.message || error.code || error.name).trim();
  if (CERTIFICATE_ERROR.test(String(error.code))) {
    const advice = "If a proxy inspects TLS, point NODE_EXTRA_CA_CERTS at its certificate.";
    return permanent("connection_failed", `The certificate of ${origin} is not trusted (${cause}). ${advice}`);
  }
  if (cause.includes("(407)")) {
    const advice = "Put the right user name and password in the proxy URL.";
    return permanent("connection_failed", `The proxy refused access (HTTP 407). ${advice}`);
  }
  return transient(
    "connection_failed",
    midReply
      ? `The connection to ${origin} broke during the reply (${cause}). Try again.`
      : `Could not reach ${origin} (${cause}). Check the network, the base URL and the proxy variables.`,
  );
}
