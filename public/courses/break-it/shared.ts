/** One line, repeated until it takes up this much room. */
export function repeated(line: string, characters: number): string {
  return `${line}\n`.repeat(Math.ceil(characters / (line.length + 1)));
}
