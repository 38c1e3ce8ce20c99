/** An expected failure: a stable code, and a message that says what to do instead. */
export interface Failure<Code extends string = string> {
  ok: false;
  code: Code;
  message: string;
}

export type Outcome<Value = object, Code extends string = string> = ({ ok: true } & Value) | Failure<Code>;

export const failure = <Code extends string>(code: Code, message: string): Failure<Code> => ({
  ok: false,
  code,
  message,
});
