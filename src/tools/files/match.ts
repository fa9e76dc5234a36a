/** A place in a text with LF endings, what stands there, and what is to. */
export interface Match {
  start: number;
  before: string;
  after: string;
  /** How `before` differs from the text that was asked for. */
  differences?: string[];
}

/** Overlapping places too. */
export function startsOf(wanted: string, text: string): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf(wanted); at >= 0; at = wanted ? text.indexOf(wanted, at + 1) : -1)
    starts.push(at);
  return starts;
}
