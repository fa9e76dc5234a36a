import { Terminal as Xterm } from '@xterm/headless';
import { expect, test, vi } from 'vitest';
import { openShellTerminal } from '../../../runtime/shell/terminal/terminal.ts';
import { memoryRuntime } from './memory-runtime.ts';

const [UP, DOWN, RIGHT, LEFT] = [...'ABCD'].map((letter) => `\x1b[${letter}`);
const PROMPT = '/workspace $';

/** The shell behind a real terminal emulator, so that the tests see what a user would. */
async function open(cols = 60, host = {}) {
  const xterm = new Xterm({ cols, rows: 30, allowProposedApi: true });
  const runtime = await memoryRuntime({
    'src/cart.js': '',
    'src/card.js': '',
    'my notes.txt': 'noted\n',
    'package.json': '{"scripts":{"build":"x"}}',
  });
  const terminal = openShellTerminal(
    { cols, rows: 30, onOutput: (text) => xterm.write(text), ...host },
    runtime,
  );
  const { active } = xterm.buffer;
  const screen = () =>
    Array.from({ length: active.length }, (_, row) => active.getLine(row)!.translateToString().trimEnd())
      .join('\n')
      .trimEnd();
  /** Types, then waits until the screen ends with these lines. */
  async function type(keys, ...lines) {
    await terminal.write(keys);
    await vi.waitFor(() => expect(screen().split('\n').slice(-lines.length)).toEqual(lines), {
      interval: 2,
      timeout: 10_000,
    });
  }
  return { type, terminal, active };
}

test('the folder, variables, functions and exit code last from line to line', async () => {
  const { type } = await open();
  await type('cd src; x=1; f() { echo "f$x"; }; false\r', '/workspace/src $');
  await type('echo $?; f; ls\r', '1', 'f1', 'card.js  cart.js', '/workspace/src $');
  await type('exit\r', 'The shell ended. This is a new one.', PROMPT);
});

test('a line can be edited anywhere, also where it wraps', async () => {
  const { type, active } = await open(20);
  await type('echo one two', `${PROMPT} echo on`, 'e two');
  await type(`${LEFT.repeat(6)}\x7fX${RIGHT}\x1b[3~`, `${PROMPT} echo Xn`, ' two');
  expect([active.cursorX, active.cursorY]).toEqual([0, 1]);
  await type('\x05\x17日本\x7f\x01\x1bf -n\r', 'Xn 日', PROMPT);
});

test('history is recalled with the arrows and searched with Ctrl-R, and the draft is kept', async () => {
  const { type } = await open();
  await type('echo first\r', 'first', PROMPT);
  await type('echo second\r', 'second', PROMPT);
  await type(`draft${UP}${UP}${UP}`, `${PROMPT} echo first`);
  await type(DOWN + DOWN, `${PROMPT} draft`);
  await type('\x15\x12fir\r', 'first', PROMPT);
});

test('Tab completes commands, paths and scripts, and lists what is ambiguous', async () => {
  const { type } = await open();
  await type('ca\tmy\t\r', `${PROMPT} cat my\\ notes.txt`, 'noted', PROMPT);
  await type('ls s\t\t\t', 'card.js  cart.js', `${PROMPT} ls src/car`);
  await type('\x15npm run b\t', `${PROMPT} npm run build`);
});

test('an unfinished command continues on the next line', async () => {
  const { type } = await open();
  await type('for i in a b\rdo echo "$i\r" |\r', '> do echo "$i', '> " |', '>');
  await type('grep .; done\r', 'a', 'b', PROMPT);
  await type('cat <<E\rtext\rE\r', '> E', 'text', PROMPT);
  await type('fi\r', "bash: syntax error: unexpected token 'fi'", PROMPT);
});

test('a paste runs nothing until Enter', async () => {
  const { type } = await open();
  await type('\x1b[200~echo a\r', PROMPT);
  await type('echo b\x1b[201~', `${PROMPT} echo a`, 'echo b');
  await type('\r', 'a', 'b', PROMPT);
});

test('a command reads typed lines until Ctrl-D, and lines typed ahead are not lost', async () => {
  const { type } = await open();
  await type('sort\rb\rx\x7fa\r\x04', 'b', 'a', 'a', 'b', PROMPT);
  await type('true\recho ahead\r', 'ahead', PROMPT);
});

test('Ctrl-C drops a line, and ends a busy loop but not a background job', async () => {
  const { type, terminal } = await open();
  await type('half\x03', `${PROMPT} half^C`, PROMPT);
  await type('sleep 100 &\r', '[1] 1001', PROMPT);
  await type('echo busy; while :; do :; done; echo no\r', 'busy');
  await type('\x03', '^C', PROMPT);
  await type('echo $?; jobs -p\r', '130', '1001', PROMPT);
  await terminal.close();
});

test('output is coloured for the terminal, and plain in a pipe', async () => {
  const { type, active } = await open();
  await type('ls -d src; ls -d src | cat\r', 'src', 'src', PROMPT);
  expect([1, 2].map((row) => active.getLine(row)!.getCell(0)!.isFgDefault())).toEqual([false, true]);
});

test("the terminal's own mayStart is asked", async () => {
  const { type } = await open(60, { mayStart: async ([name]) => (name === 'rm' ? 'not today' : undefined) });
  await type('rm package.json\r', 'rm: not started: not today', PROMPT);
});
