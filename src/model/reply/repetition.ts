export interface Tolerance {
  /** How long a stretch of pure repetition may be. */
  characters: number;
  /** A loop streams on piece by piece. Text that came in a few large pieces has already ended. */
  pieces: number;
}

export const PROSE: Tolerance = { characters: 3000, pieces: 20 };
/** A file may rightly hold a long run of equal lines. */
export const ARGUMENTS: Tolerance = { characters: 32_000, pieces: 2000 };

const MIN_REPEATS = 5;
const MAX_PERIOD = 4000;
const CHECK_EVERY = 512;

/** Text that streams in, and notices when it has fallen into a loop. */
export class LoopingText {
  text = '';
  /** The length of the part that repeats, once there is a loop. */
  period: number | undefined;
  private pieces = 0;
  private checkedAt = 0;

  constructor(private readonly tolerance: Tolerance) {}

  add(piece: string): void {
    this.text += piece;
    if (++this.pieces < this.tolerance.pieces || this.text.length - this.checkedAt < CHECK_EVERY) return;
    this.checkedAt = this.text.length;
    this.period = findPeriod(this.text, this.tolerance.characters);
  }

  /** A loop left in the history would fill the window, and start the model off again. */
  withoutLoop(): string {
    const { text, period } = this;
    if (!period) return text;
    let start = text.length - period;
    while (start > 0 && text[start - 1] === text[start - 1 + period]) start--;
    return `${text.slice(0, start + 2 * period).trimEnd()} […]`;
  }
}

function findPeriod(text: string, tolerated: number): number | undefined {
  const last = text.length - 1;
  for (let period = 1; period <= MAX_PERIOD; period++) {
    const span = Math.max(tolerated, period * MIN_REPEATS);
    if (span > text.length) break;
    let back = 0;
    while (back < span - period && text.charCodeAt(last - back) === text.charCodeAt(last - back - period))
      back++;
    if (back === span - period) return period;
  }
  return undefined;
}
