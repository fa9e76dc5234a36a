const COMMON = new Set(
  `a an and are as at be but by can did do does for from has have how i in is it its me my of on or our so
   that the this to was we were what when where which who why will with you`.split(/\s+/),
);

/** BM25's usual constants: how fast repeats of a word stop counting, and how much length counts against a text. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

/** The texts that share a keyword with the query, best first by BM25. Among equals, the later one is first. */
export function rank(query: string, texts: readonly string[]): { index: number; score: number }[] {
  const documents = texts.map(keywordsOf);
  const meanLength = documents.reduce((sum, words) => sum + words.length, 0) / documents.length;
  const scores = new Map<number, number>();

  for (const keyword of new Set(keywordsOf(query))) {
    const holders = documents.flatMap((words, index) => (words.includes(keyword) ? [{ words, index }] : []));
    const rarity = Math.log(1 + (documents.length - holders.length + 0.5) / (holders.length + 0.5));
    for (const { words, index } of holders) {
      const count = words.filter((word) => word === keyword).length;
      const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * words.length) / meanLength);
      scores.set(index, (scores.get(index) ?? 0) + (rarity * count * (SATURATION + 1)) / (count + damping));
    }
  }
  return [...scores]
    .map(([index, score]) => ({ index, score }))
    .sort((a, b) => b.score - a.score || b.index - a.index);
}

/** `parseHeaders` gives `parseheader`, `pars` and `header`. Scripts without spaces give one for each character. */
function keywordsOf(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  const words =
    plain.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, ' $& ').match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words
    .flatMap((word) => [...new Set([word, ...word.split(/(?<=\p{Ll})(?=\p{Lu})/u)])])
    .map((word) => word.toLowerCase())
    .filter((word) => !COMMON.has(word))
    .map(stem);
}

/** Enough to bring `cache`, `caches`, `cached` and `caching` together. */
function stem(word: string): string {
  return word.replace(/(?<=..)(ies|ied)$/, 'y').replace(/(?<=...)(ing|ed|es|e|(?<!s)s)$/, '');
}
