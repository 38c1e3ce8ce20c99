import { alignToCodePoint } from "./code-points.js";

const SLICE_UNITS = 65_536;

/** `JSON.stringify(value)` for plain data, in slices, so that a very large string is neither flattened nor encoded whole. */
export function* jsonSlices(value: unknown): Generator<string> {
  let pending = "";
  for (const piece of jsonPieces(value)) {
    pending += piece;
    if (pending.length < SLICE_UNITS) continue;
    yield pending;
    pending = "";
  }
  if (pending !== "") yield pending;
}

function* jsonPieces(value: unknown): Generator<string> {
  if (typeof value === "string") {
    yield '"';
    for (let start = 0; start < value.length; ) {
      const end = alignToCodePoint(value, start + SLICE_UNITS);
      yield JSON.stringify(value.slice(start, end)).slice(1, -1);
      start = end;
    }
    yield '"';
  } else if (typeof value === "object" && value !== null) {
    const isList = Array.isArray(value);
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    yield isList ? "[" : "{";
    for (const [number, [name, member]] of members.entries()) {
      yield `${number > 0 ? "," : ""}${isList ? "" : `${JSON.stringify(name)}:`}`;
      yield* jsonPieces(member);
    }
    yield isList ? "]" : "}";
  } else yield JSON.stringify(value);
}
