import { StringDecoder } from 'string_decoder';

export interface Key {
  sequence?: string;
  name?: string;
  ctrl?: boolean;
  meta?: boolean;
  shift?: boolean;
  code?: string;
}

/** An escape sequence, or one character with or without an escape before it. */
// eslint-disable-next-line no-control-regex -- keys are sent as control characters
const KEY = /\x1b{1,2}(?:\[\[?[\d;]*[A-Za-z~^$]|O\d?[A-Za-z])|\x1b?./gsu;

const BY_LETTER: Record<string, string> = {
  ...{ A: 'up', B: 'down', C: 'right', D: 'left', E: 'clear', F: 'end', H: 'home', Z: 'tab' },
  ...{ P: 'f1', Q: 'f2', R: 'f3', S: 'f4' },
};
const BY_NUMBER: Record<string, string> = {
  ...{ 1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end' },
  ...Object.fromEntries(
    [11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, at) => [code, `f${at + 1}`]),
  ),
  ...{ 200: 'paste-start', 201: 'paste-end' },
};
const BY_CHARACTER: Record<string, string> = {
  ...{ '\r': 'return', '\n': 'enter', '\t': 'tab', '\b': 'backspace', '\x7f': 'backspace' },
  ...{ '\x1b': 'escape', ' ': 'space' },
};

function keyOf(sequence: string): Key {
  const key: Key = { sequence, name: undefined, ctrl: false, meta: sequence[0] === '\x1b', shift: false };
  const [, opening, number = '', modifier = '1', last = ''] =
    (key.meta && /([[O])(\d*)(?:;(\d+))?(\D)$/.exec(sequence)) || [];
  if (opening) {
    const bits = Number(modifier) - 1;
    const name = (last === '~' ? BY_NUMBER[number] : BY_LETTER[last]) ?? 'undefined';
    const held = { ctrl: (bits & 4) > 0, meta: (bits & 10) > 0, shift: (bits & 1) > 0 || last === 'Z' };
    return { ...key, name, ...held, code: opening + (last === '~' ? number : '') + last };
  }
  const character = key.meta ? sequence.slice(1) || sequence : sequence;
  if (Object.hasOwn(BY_CHARACTER, character)) return { ...key, name: BY_CHARACTER[character] };
  if (character <= '\x1a')
    return { ...key, name: String.fromCharCode(character.charCodeAt(0) + 96), ctrl: true };
  if (!/^[\da-z]$/i.test(character)) return key;
  return { ...key, name: character.toLowerCase(), shift: /[A-Z]/.test(character) };
}

const decoded = new WeakSet<object>();

/** Makes a stream emit 'keypress'. It is read only while something listens for that. */
export function emitKeypressEvents(stream: NodeJS.ReadableStream): void {
  if (decoded.has(stream)) return;
  decoded.add(stream);
  const decoder = new StringDecoder('utf8');
  function onData(chunk: string | Buffer): void {
    if (stream.listenerCount('keypress') === 0)
      return void stream.off('data', onData).on('newListener', onListener);
    for (const [sequence] of (typeof chunk === 'string' ? chunk : decoder.write(chunk)).matchAll(KEY))
      stream.emit('keypress', sequence[0] === '\x1b' ? undefined : sequence, keyOf(sequence));
  }
  function onListener(event: string): void {
    if (event === 'keypress') stream.off('newListener', onListener).on('data', onData);
  }
  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onListener);
}
