/** The mark of a gap, on a line of its own. */
export const GAP_CHARS = "\n…\n".length;

export type Span = [start: number, end: number];

/** The characters of a text that are to be shown, within a room that also pays for the mark of each gap. */
export class Selection {
  readonly #shown: Uint8Array;
  #headEnd = 0;
  #tailStart: number;

  constructor(
    private readonly text: string,
    public room: number,
  ) {
    this.#shown = new Uint8Array(text.length);
    this.#tailStart = text.length;
  }

  has = (at: number): boolean => this.#shown[at] === 1;

  /** Adds the span, unless that would leave less room than `floor`. */
  add([from, end]: Span, floor: number): boolean {
    // A gap of a few characters is cheaper to show than to mark.
    const near = this.#shown.subarray(Math.max(0, from - 2 * GAP_CHARS), from).lastIndexOf(1);
    const start = near < 0 ? from : Math.max(0, from - 2 * GAP_CHARS) + near + 1;
    const cost = this.#countHidden(start, end) + (near < 0 && !this.has(start) ? GAP_CHARS : 0);
    if (this.room - cost < Math.max(floor, 0)) return false;
    this.room -= cost;
    this.#shown.fill(1, start, end);
    return true;
  }

  /** Lengthens the start and the end by up to so many characters, to a line's edge if one is near. */
  addEnds(headChars: number, tailChars: number): void {
    const { text } = this;
    let headEnd = this.#headEnd;
    for (let left = Math.floor(headChars); left > 0 && headEnd < text.length; headEnd++) if (!this.has(headEnd)) left--;
    const lineEnd = text.lastIndexOf("\n", headEnd - 1) + 1;
    this.#headEnd = lineEnd >= this.#headEnd && headEnd - lineEnd < headChars / 2 ? lineEnd : headEnd;
    this.#take(0, this.#headEnd);

    let tailStart = this.#tailStart;
    for (let left = Math.floor(tailChars); left > 0 && tailStart > 0; ) if (!this.has(--tailStart)) left--;
    const lineStart = text.indexOf("\n", tailStart - 1) + 1;
    this.#tailStart = lineStart >= tailStart && lineStart - tailStart < tailChars / 2 ? lineStart : tailStart;
    this.#take(this.#tailStart, text.length);
  }

  /** The runs of shown characters, none of which splits a surrogate pair. */
  pieces(): string[] {
    const pieces: string[] = [];
    for (let start = this.#shown.indexOf(1); start >= 0; ) {
      const gap = this.#shown.indexOf(0, start);
      pieces.push(this.text.slice(start, gap < 0 ? undefined : gap).replace(/^\p{Cs}|\p{Cs}$/gu, ""));
      start = gap < 0 ? -1 : this.#shown.indexOf(1, gap);
    }
    return pieces;
  }

  #countHidden(start: number, end: number): number {
    return this.#shown.subarray(start, end).reduce((count, isShown) => count + 1 - isShown, 0);
  }

  #take(start: number, end: number): void {
    this.room -= this.#countHidden(start, end);
    this.#shown.fill(1, start, end);
  }
}
