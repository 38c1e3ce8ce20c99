/** An expected failure: a stable code, and a message that says what to do instead. */
export interface Failure {
  ok: false;
  code: string;
  message: string;
}

export type Outcome<Value> = ({ ok: true } & Value) | Failure;

export const failure = (code: string, message: string): Failure => ({ ok: false, code, message });
