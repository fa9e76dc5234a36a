import { deflateSync, Inflate } from 'fflate';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import { concat, fromBase64, toBase64 } from '../../../common/bytes';
import { bytesOf } from '../../../common/encodings';
import { formatBytes } from '../../../common/words';
import { hashOf } from '../../harness/log/blob';
import VOCABULARY from './vocabulary-1.txt?raw';

// A token is VERSION.BASE.LENGTH.DATA, where DATA is deflated JSON in base64url, then its checksum.
// The compressor starts out knowing the vocabulary and the base, so a link pays only for what differs from
// them. Neither may ever change: links that are already out there need them byte for byte.

const LINK_VERSION = 1;
const MAX_LINK_BYTES = 32 * 2 ** 20;

const NO_BASE = '0';
const CHECKSUM_LENGTH = 8;
/** Deflate expands about a thousand times at most, so the limit is passed by no more than 4 MB. */
const INFLATE_STEP = 4_096;

/** Text that both ends have, under a name of lower-case letters, digits and hyphens. */
export interface Base {
  name: string;
  text: string;
}

export function packToken(value: unknown, base?: Base): string {
  const json = bytesOf(JSON.stringify(value));
  if (json.length > MAX_LINK_BYTES) {
    throw new Error(
      `This is more than the ${formatBytes(MAX_LINK_BYTES)} that can be shared. Export the session instead.`,
    );
  }
  const deflated = deflateSync(json, { level: 9, dictionary: dictionaryOf(base?.text) });
  const data =
    toBase64(deflated).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '') + checksumOf(json);
  return [LINK_VERSION, base?.name ?? NO_BASE, data.length.toString(36), data].join('.');
}

/** Whatever follows the token, such as a bracket or a full stop, is ignored. */
export function unpackToken(
  token: string,
  baseText: (name: string) => string | undefined = () => undefined,
): unknown {
  const [version = '', name, length, rest] = undoMail(token).split('.');
  if (!/^\d+$/.test(version)) throw new Error('This is not a Tabwright link. Copy it again, all of it.');
  const base = name === NO_BASE || rest === undefined ? '' : baseText(name ?? '');
  if (Number(version) > LINK_VERSION || base === undefined) {
    throw new Error(
      'This link was made by a newer version of Tabwright. Open it where it was made, or update this copy.',
    );
  }

  const expected = parseInt(length ?? '', 36);
  const data = /^[\w-]*/.exec(rest ?? '')?.[0].slice(0, expected) ?? '';
  if (rest === undefined || data.length < expected) {
    throw new Error(
      'This link was cut short, as chat apps do to long ones. Ask the sender to share it as a file.',
    );
  }

  const json = inflate(data.slice(0, -CHECKSUM_LENGTH), dictionaryOf(base));
  if (!json || checksumOf(json) !== data.slice(-CHECKSUM_LENGTH)) {
    throw new Error(
      'This link was changed on its way here: its checksum does not match. Ask the sender for it again.',
    );
  }
  const value = readJson(new TextDecoder().decode(json), MAX_JSON_DEPTH.inLog);
  if (value !== undefined) return value;
  throw new Error('This link holds something that Tabwright cannot open. Ask the sender for another.');
}

/** Mail clients percent-encode a link, some of them twice, and wrap it over lines. */
export function undoMail(text: string): string {
  return text
    .replace(/%(?:25)*([0-7][0-9a-f])/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/[\s\u200b\u00ad]/g, '');
}

function dictionaryOf(base = ''): Uint8Array {
  return bytesOf(VOCABULARY + base);
}

function checksumOf(bytes: Uint8Array): string {
  return hashOf(bytes).slice(0, CHECKSUM_LENGTH);
}

/** Undefined where the data is not deflate. */
function inflate(base64url: string, dictionary: Uint8Array): Uint8Array | undefined {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate({ dictionary }, (chunk) => {
    chunks.push(chunk);
    size += chunk.length;
  });
  try {
    const deflated = fromBase64(base64url.replaceAll('-', '+').replaceAll('_', '/'));
    for (let at = 0; at < deflated.length && size <= MAX_LINK_BYTES; at += INFLATE_STEP) {
      stream.push(deflated.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= deflated.length);
    }
  } catch {
    return undefined;
  }
  if (size > MAX_LINK_BYTES) {
    throw new Error(
      `This link unpacks to more than ${formatBytes(MAX_LINK_BYTES)}, so it was not opened. Tabwright makes none that large.`,
    );
  }

  return concat(chunks);
}
