// JSON as small models write it. Nothing here ever adds a missing end: cut-off text stays cut off.

const WORDS: Record<string, string> = { True: 'true', False: 'false', None: 'null' };

/** The index after the quoted string that opens at `start`, or -1 if it never closes. */
function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === text[start]) return at + 1;
  }
  return -1;
}

/** The index after the object or array that opens at `start`, or -1 if it never closes. */
export function endOfJson(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"' || character === "'") {
      at = endOfString(text, at) - 1;
      if (at < 0) return -1;
    } else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return -1;
}

/** Rewrites slips that have one meaning: trailing commas, single quotes, bare keys, raw line breaks. */
export function tidyJson(text: string): string {
  const token = /["']|,(?=\s*[}\]])|\b[A-Za-z_]\w*(\s*:)?/g;
  let tidy = '';
  let done = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    const [found, colon] = match;
    tidy += text.slice(done, match.index);
    if (found === '"' || found === "'") {
      const end = endOfString(text, match.index);
      if (end < 0) return text;
      tidy += tidyString(text.slice(match.index + 1, end - 1));
      token.lastIndex = end;
    } else if (colon) tidy += `"${found.slice(0, -colon.length)}":`;
    else if (found !== ',') tidy += Object.hasOwn(WORDS, found) ? WORDS[found] : found;
    done = token.lastIndex;
  }
  return tidy + text.slice(done);
}

function tidyString(inner: string): string {
  const escaped = inner.replace(/\\.|["\p{Control}]/gsu, (found) => {
    if (found === "\\'") return "'";
    // An unknown escape, as in "\d", is left to fail: its "\b" neighbour would silently become a backspace.
    return found.length === 2 ? found : JSON.stringify(found).slice(1, -1);
  });
  return `"${escaped}"`;
}
