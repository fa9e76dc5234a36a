export interface PaletteCommand {
  title: string;
  /** What follows the slash when it is typed in the message box. */
  slash?: string;
  /** What the words after the slash command are for. Without it, any such words are refused. */
  takes?: string;
  /** Shown beside the title: a shortcut, or the kind of thing. */
  hint?: string;
  /** `rest` is what was typed after the slash command. */
  run(rest: string): unknown;
}

/** Lower is better: the start of the text or of its last path part, the start of a word, anywhere, scattered. */
function rankOf(text: string, query: string): number | undefined {
  if (text.startsWith(query) || text.startsWith(query, text.lastIndexOf('/') + 1)) return 0;
  const found = text.indexOf(query);
  if (found > 0) return /\w/.test(text.charAt(found - 1)) ? 2 : 1;
  let at = 0;
  for (const character of query) {
    at = text.indexOf(character, at) + 1;
    if (at === 0) return undefined;
  }
  return 3;
}

/** The best matches first, and equals in their given order. */
export function search<Item>(
  items: Item[],
  query: string,
  textOf: (item: Item) => string,
  most: number,
): Item[] {
  const wanted = query.trim().toLowerCase();
  const ranks: Item[][] = [[], [], [], []];
  for (const item of items) ranks[rankOf(textOf(item).toLowerCase(), wanted) ?? -1]?.push(item);
  return ranks.flat().slice(0, most);
}
