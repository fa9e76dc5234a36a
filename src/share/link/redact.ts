const REDACTED = '[secret removed]';

/** Shorter values, such as `true` or `3000`, would blank out half of a log. */
const MIN_VALUE = 6;
/** In a secret file, but no secret: removing these everywhere would only damage the code. */
const EVERYDAY =
  /^(development|production|testing|staging|enabled|disabled|verbose|(https?:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0)[:\d/]*)$/i;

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

/** The values in a secret-looking file: `KEY=value`, `key: value`, JSON strings, the lines of a key. */
export function valuesIn(text: string): string[] {
  const values = text.split(/\r\n?|\n/).flatMap((line) => {
    const bare = line.trim();
    if (/^(#|\/\/\s|;|-----|\[[^\]]*\]$)/.test(bare)) return [];
    const quoted = [...bare.matchAll(/[:=]\s*(["'])((?:\\.|(?!\1).)*)\1/g)].map((match) => match[2] ?? '');
    if (quoted.length > 0) return quoted;
    const assigned = /^[^=:]*[=:]\s*([^=].*?)(?:\s+#.*)?$/.exec(bare)?.[1];
    return [assigned ?? (/[=:]$/.test(bare) && bare.length < 40 ? '' : bare)];
  });
  return values.filter((value) => value.length >= MIN_VALUE && !EVERYDAY.test(value));
}

export interface Redactor {
  clean(text: string): string;
  /** How many different secrets it has met. */
  count(): number;
}

export function redactor(known: string[], shapes = SHAPES): Redactor {
  // A value also turns up escaped, inside a call's arguments or a stored request.
  const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
  const values = [...new Set(known)].sort((a, b) => b.length - a.length);
  const met = new Set<string>();
  const remove = (secret: string): string => (met.add(secret), REDACTED);

  return {
    clean(text) {
      let cleaned = text;
      for (const value of values) {
        for (const spelling of new Set([escaped(escaped(value)), escaped(value), value])) {
          cleaned = cleaned.replaceAll(spelling, () => remove(value));
        }
      }
      return shapes.reduce((rest, shape) => rest.replace(shape, remove), cleaned);
    },
    count: () => met.size,
  };
}
