/** A value from a secret-looking file. Most such files also hold ordinary settings. */
export interface NamedValue {
  /** The variable that holds it, or '' for a line that is all value. */
  name: string;
  value: string;
  secret: boolean;
}

/** Shorter values, such as `true` or `3000`, would match half of a log. */
const MIN_LENGTH = { secret: 4, ordinary: 6 };

const SECRET_WORD = /(pass(word|wd|phrase)|pwd|secret|token|credentials?|apikey)\d*$/;
/** `API_KEY` is a secret, and `KEY_ORDER` is not. */
const SECRET_LAST_WORD = /^((db)?pass|key|auth|pw|pin|salt|pepper|seed|mnemonic|signature|sig)\d*$/;
/** `TOKEN_URL` and `KEY_FILE` are about a secret, and are none. */
const ORDINARY_WORD =
  /^(name|user|username|host|hostname|port|region|zone|bucket|domain|url|uri|endpoint|path|file|dir|env|mode|level|model|version|ttl|timeout|expires|expiry|in|length|limit|min|max|rounds|seconds|header|prefix|algorithm|type|provider|issuer|audience|email|locale|database|schema|table)$/;
/** What sample files ship with. These words are all over ordinary code, and protect nothing. */
const PLACEHOLDER =
  /^(true|false|null|none|pass|password|secret|token|changeme|example|test|admin|root|user|guest|postgres|mysql|redis|mongo|development|production|\$\{?[A-Z_]+\}?)$/i;

const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/g;
/** In a query or a connection string. */
const PARAMETER = /(?:^|[?&; ])([\w.-]+)=([^&;\s]+)/g;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value);

/** The values of `KEY=value`, `key: value`, JSON, .netrc, .pgpass and key files, each judged by name and shape. */
export function valuesIn(text: string): NamedValue[] {
  return text
    .split(/\r\n?|\n/)
    .flatMap(assignmentsIn)
    .flatMap(([name, value]) => judge(name, value))
    .filter(({ value, secret }) => value.length >= MIN_LENGTH[secret ? 'secret' : 'ordinary']);
}

function assignmentsIn(written: string): [name: string, value: string][] {
  // A key that was commented out often still works.
  const line = written.trim().replace(/^#\s*(?=(export )?\w+=)/, '');
  if (/^(#|\/\/\s|;|-----|\[[^\]]*\]$)/.test(line)) return [];
  const pairsOf = (pattern: RegExp): [string, string][] =>
    [...line.matchAll(pattern)].map(({ groups }) => [groups?.name ?? '', groups?.value ?? '']);

  const forms = [
    /(?<![\w.-])(?<name>[\w.-]+)["']?\s*[:=]\s*(?<quote>["'`])(?<value>(?:\\.|(?!\k<quote>)[^\\])*)\k<quote>/g,
    /(?:^|\s)(?<name>password) (?<value>[^\s=:]\S*)/g,
    /^(?<value>[\w+/]{20,}={0,2}|\w+:\/\/\S+)$/g,
    /^[^\s:=]+:[\d*]+:[^:]+:[^:]+:(?<value>.+)$/g,
    /^(?:export |- )?(?<name>\/\/[^=\s]+|[^=:\s]+)\s*[=:]\s*["']?(?<value>.*?)(?:\s+#.*)?$/g,
    /^(?<value>[^\s"'{}[\]]+)["']?$/g,
  ];
  return forms.map(pairsOf).find((pairs) => pairs.length > 0) ?? [];
}

function judge(name: string, value: string): NamedValue[] {
  const inside = secretsInside(value).map((part) => ({ name, value: part, secret: true }));
  const says = whatNameSays(name);
  const isAddress = /^[\w+.-]+:\/\//.test(value);
  const secret =
    !isPlaceholder(value) &&
    !isAddress &&
    (says === 'secret' || (says === 'nothing' && inside.length === 0 && looksLikePassword(value)));
  if (secret) return [{ name, value, secret }];
  return inside.length > 0 ? inside : [{ name, value, secret }];
}

function whatNameSays(name: string): 'secret' | 'ordinary' | 'nothing' {
  if (name === '') return 'secret';
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z\d]+/);
  const last = words.at(-1) ?? '';
  if (ORDINARY_WORD.test(last)) return 'ordinary';
  return SECRET_LAST_WORD.test(last) || words.some((word) => SECRET_WORD.test(word)) ? 'secret' : 'nothing';
}

/** `hunter22` or `pa$s-word`, but not `us-east-1`, `gpt-4o` or `me@example.com`. */
function looksLikePassword(value: string): boolean {
  if (value.length < 8 || /\s/.test(value)) return false;
  const isUuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
  return isUuid || /[!"#$%^&]/.test(value) || value.split(/[^a-z\d]/i).some((part) => isMixed(part, 8));
}

/** The parts of an address or a connection string that are secret, whatever the whole is called. */
function secretsInside(value: string): string[] {
  const passwords = [
    ...[...value.matchAll(URL_PASSWORD)].map(([, password = '']) => password),
    ...[...value.matchAll(PARAMETER)].flatMap(([, name = '', inner = '']) =>
      whatNameSays(name) === 'secret' ? [inner] : [],
    ),
  ];
  const random = value.split(/[^\w+-]/).filter((part) => part.split(/[_+-]/).some((run) => isMixed(run, 16)));
  return [...new Set([...passwords, ...passwords.map(percentDecoded), ...random])].filter(
    (part) => !isPlaceholder(part),
  );
}

function isMixed(text: string, minLength: number): boolean {
  return text.length >= minLength && /[a-z]/i.test(text) && /\d/.test(text);
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
