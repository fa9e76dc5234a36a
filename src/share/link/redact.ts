import { fromLatin1, toLatin1 } from '../../../common/bytes';
import { encodeText } from '../../../common/encode-text';
import { bytesOf, decodeText, exactText, wellFormed } from '../../../common/encodings';

const REDACTED = '[secret removed]';
/** A long value is also known by this much of its start, as where an output was cut. */
const HEAD_LENGTH = 16;

/** Keys that are known by their shape, wherever they stand. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]{0,10000}?-----END [A-Z ]{0,30}PRIVATE KEY-----/g,
  /(?<![\w-])(?:sk|rk|gsk|xai|hf|npm|glpat|gh[pousr]|github_pat|xox[abprs])[-_](?=[\w-]{0,200}\d)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\bAIza[\w-]{35}/g,
  /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g,
  /(?<=\bBearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{20,}=*/g,
  // The password in a URL.
  /(?<=:\/\/[\w.%-]{0,64}:)[^\s:@/"'\\${}]{3,200}(?=@)/g,
  // A quoted value, or one in a query or an environment, under a name that says what it is.
  /(?<=(?:api[_-]?key|secret|token|passw(?:or)?d)\w{0,20}(?:\\?["']? ?[:=] ?\\?["']|=))(?=[\w+/.-]{0,200}\d)[\w+/-][\w+/.=-]{11,}(?![\w(])/gi,
];

/** A value that may be secret, and what becomes of it in a link. */
export interface Finding {
  value: string;
  /** Such as `DB_PASSWORD in .env`. Absent for a value that is known by its shape alone. */
  source?: string;
  removed: boolean;
  /** Where the link would have had it: a file's path, `step 3`, `the title`. */
  places: string[];
}

export function keysByShape(text: string): string[] {
  return SHAPES.flatMap((shape) => text.match(shape) ?? []);
}

/** Takes values out of texts, and notes in each finding where it was met. */
export class Redactor {
  readonly #removed: Matcher;
  readonly #kept: Matcher;

  constructor(findings: Finding[]) {
    this.#removed = new Matcher(findings.filter(({ removed }) => removed));
    this.#kept = new Matcher(findings.filter(({ removed }) => !removed));
  }

  text(text: string, place: string): string {
    const cleaned = this.#removed.replace(text, place, () => REDACTED);
    return this.#kept.replace(cleaned, place, (match) => match);
  }

  /** A file is renamed only for what cannot be an ordinary word. */
  path(path: string): string {
    return this.#removed.replace(path, path, (match) => (isWord(match) ? match : REDACTED));
  }

  async bytes(bytes: Uint8Array, place: string): Promise<Uint8Array> {
    const { text, encode } = searchable(bytes);
    const cleaned = this.text(text, place);
    return cleaned === text ? bytes : encode(cleaned);
  }
}

/** Any file as text in which to look for values. What is not Unicode is searched byte by byte. */
export function searchable(bytes: Uint8Array): {
  text: string;
  encode(text: string): Uint8Array | Promise<Uint8Array>;
} {
  const exact = exactText(bytes);
  if (exact !== undefined) return { text: exact, encode: bytesOf };
  const file = decodeText(bytes);
  if (!file?.encoding.startsWith('utf-16')) return { text: toLatin1(bytes), encode: fromLatin1 };
  return { text: file.text, encode: (text) => encodeText(file, text, 'Leave it out of the link.') };
}

/** Finds many values in one pass, the longest first. */
class Matcher {
  readonly #each: { finding: Finding; whole: RegExp }[];
  readonly #any: RegExp;

  constructor(findings: Finding[]) {
    const sorted = findings.toSorted((a, b) => b.value.length - a.value.length);
    const patterns = sorted.map(patternOf);
    this.#each = sorted.map((finding, index) => ({ finding, whole: new RegExp(`^(?:${patterns[index]})$`) }));
    const starts = sorted.flatMap(cutPatternOf);
    this.#any = new RegExp([...patterns, ...starts].join('|') || '(?!)', 'g');
  }

  replace(text: string, place: string, replacement: (match: string) => string): string {
    return text.replace(this.#any, (match) => {
      const { finding } =
        this.#each.find(({ whole }) => whole.test(match)) ??
        this.#each.find(({ finding }) => finding.value.startsWith(match.slice(0, HEAD_LENGTH))) ??
        {};
      if (finding && !finding.places.includes(place)) finding.places.push(place);
      return replacement(match);
    });
  }
}

const isWord = (value: string): boolean => /^([a-z]+|\d+)$/i.test(value);
const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);

function patternOf({ value, source }: Finding): string {
  // The `dev` of `://ann:dev@host` is a password only there.
  if (!source && (isWord(value) || value.length < 8)) return `(?<=:)${literally(value)}(?=@)`;
  // `orders` is not in `borders`, but it is after the `\n` of a quoted text.
  if (isWord(value)) return `(?<!(?<!\\\\)[a-zA-Z\\d])${value}(?![a-zA-Z\\d])`;
  const spellings = new Set([escaped(escaped(value)), escaped(value), value, urlEncoded(value)]);
  // Letters beyond ASCII differ from one encoding to the next, so where the rest tells enough, any will do.
  const telling = value.replace(/\P{ASCII}/gu, '').length >= 4;
  if (!telling) spellings.add(toLatin1(bytesOf(value)));
  return [...spellings]
    .map(literally)
    .map((spelling) => (telling ? spelling.replace(/\P{ASCII}+/gu, anyLetters) : spelling))
    .join('|');
}

const anyLetters = (letters: string): string => `[^\\0-\\x7f]{1,${4 * letters.length}}`;
const urlEncoded = (value: string): string => encodeURIComponent(wellFormed(value));

function cutPatternOf({ value }: Finding): string[] {
  const head = value.slice(0, HEAD_LENGTH);
  return value.length > HEAD_LENGTH && /^[\w+/-]+$/.test(head) && /\d/.test(head)
    ? [`${literally(head)}[\\w+/-]*`]
    : [];
}
