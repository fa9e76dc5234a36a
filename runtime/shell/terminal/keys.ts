/* eslint-disable no-control-regex -- keys are control characters */

export type Key = { name: KeyName } | { name: 'text'; text: string };

const SEQUENCES = {
  enter: ['\r', '\n', '\r\n'],
  tab: ['\t'],
  backspace: ['\x7f', '\b'],
  delete: ['\x1b[3~'],
  left: ['\x1b[D', '\x1bOD', '\x02'],
  right: ['\x1b[C', '\x1bOC', '\x06'],
  up: ['\x1b[A', '\x1bOA', '\x10'],
  down: ['\x1b[B', '\x1bOB', '\x0e'],
  home: ['\x1b[H', '\x1bOH', '\x1b[1~', '\x01'],
  end: ['\x1b[F', '\x1bOF', '\x1b[4~', '\x05'],
  wordLeft: ['\x1bb', '\x1b[1;5D', '\x1b[1;3D'],
  wordRight: ['\x1bf', '\x1b[1;5C', '\x1b[1;3C'],
  cutWord: ['\x17', '\x1b\x7f'],
  cutToStart: ['\x15'],
  cutToEnd: ['\x0b'],
  yank: ['\x19'],
  search: ['\x12'],
  clear: ['\x0c'],
  interrupt: ['\x03'],
  endOfInput: ['\x04'],
};

type KeyName = keyof typeof SEQUENCES;

const NAMES = new Map(
  Object.entries(SEQUENCES).flatMap(([name, all]) => all.map((sequence) => [sequence, name as KeyName])),
);
const TOKEN =
  /\x1b\[200~([^]*?)\x1b\[201~|(\x1b\[200~[^]*|\x1b\[[\d;]*$)|\x1b\[[\d;?]*[ -~]|\x1bO.|\x1b[^\x1b]|\r\n|[\x00-\x1f\x7f]|([^\x00-\x1f\x7f]+)/g;

/** `rest` is the start of a paste or a sequence that has not all arrived. */
export function parseKeys(input: string): { keys: Key[]; rest: string } {
  const keys: Key[] = [];
  for (const [token, pasted, unfinished, typed] of input.matchAll(TOKEN)) {
    if (unfinished) return { keys, rest: unfinished };
    // A paste is only ever text: its line ends run nothing, and its control characters are dropped.
    const text = typed ?? pasted?.replace(/\r\n?/g, '\n').replace(/[\x00-\x08\x0b-\x1f\x7f]/g, '');
    const name = NAMES.get(token);
    if (text) keys.push({ name: 'text', text });
    else if (name) keys.push({ name });
  }
  return { keys, rest: '' };
}
