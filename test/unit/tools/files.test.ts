import { expect, test } from 'vitest';
import { refusePlaceholder } from '../../../src/tools/files/placeholder';
import { file } from '../../support/files';
import { call, calls, faultIn, hosted, replies } from '../../support/hosted';

test.each(['../x', '/etc/x', 'a/../../x', '..\\x', '~/x', 'C:\\x', '/workspace2/x', 'out/x'])(
  'the path %s cannot leave the workspace',
  async (path) => {
    const script = replies(calls(call('write_file', { path, content: 'x' }), call('read_file', { path })));
    const session = await hosted({ files: { out: { kind: 'symlink', target: '..' } }, script });
    await session.run();
    expect(session.results()).toEqual(Array(2).fill(expect.stringContaining('outside the workspace')));
  },
);

test.each(['./src/a.js', '/workspace/src/a.js', 'src\\a.js', 'x/../src//a.js'])(
  '%s names src/a.js',
  async (path) => {
    const session = await hosted({
      files: { 'src/a.js': 'found' },
      script: replies(call('read_file', { path })),
    });
    await session.run();
    expect(session.results()).toEqual(['found']);
  },
);

test('reading says what it found when that is no text', async () => {
  const read = (path) => call('read_file', { path });
  const files = { 'src/Cart.ts': '', 'logo.png': new Uint8Array([137, 0, 1]) };
  const script = replies(read('cart.js'), read('.'), read('logo.png'), read('src/Cart.ts'));
  const session = await hosted({ files, script });
  await session.run();
  expect(session.results()).toEqual([
    'There is no file cart.js. Did you mean src/Cart.ts?',
    'logo.png\nsrc/\nsrc/Cart.ts',
    '[logo.png is a binary file of 3 bytes.]',
    '[The file is empty.]',
  ]);
});

test.each([
  ['many lines', Array.from({ length: 2_000 }, (_, index) => `line ${index}`).join('\n')],
  ['one huge line', Array.from({ length: 2_000 }, (_, index) => `😀${index}`).join('')],
])('long output (%s) is clamped to head and tail, and all of it can be paged through', async (_, output) => {
  let path;
  const script = ({ last }) => {
    if (last.role === 'user') return call('bash', { command: 'cat big.txt' });
    const offset = path ? /offset (\d+)/.exec(last.text)?.[1] : 1;
    path ??= /\/outputs\/\w+\.txt/.exec(last.text)[0];
    return offset ? call('read_file', { path, offset: Number(offset) }) : { text: 'Read it all.' };
  };
  const session = await hosted({
    files: { 'big.txt': output },
    script,
    info: { contextWindow: 8_000 },
    settings: { compaction: false },
  });
  await session.run();

  const [clamped, ...pages] = session.results();
  expect(clamped.length).toBeLessThan(5_000);
  expect(clamped).toContain(output.slice(0, 12));
  expect(clamped).toContain(`${output.slice(-12)}\n[exit code 0]`);
  const joined = pages.map((page) => page.replace(/\n\[Lines .*$/, '')).join('');
  expect(joined.replaceAll('\n', '')).toBe(`${output}[exit code 0]`.replaceAll('\n', ''));
  expect(session.requests.map(faultIn).filter(Boolean)).toEqual([]);
});

test('a write keeps the executable bit, and asks with its diff', async () => {
  const session = await hosted({
    files: { 'run.sh': file('run.sh', 'old\n', true).node },
    settings: { mode: 'ask' },
    script: replies(call('write_file', { path: 'run.sh', content: 'new\n' })),
    answer: () => ({ answer: 'once' }),
  });
  await session.run();
  expect(session.questions[0].action.diff).toBe('--- a/run.sh\n+++ b/run.sh\n@@ -1,1 +1,1 @@\n-old\n+new\n');
  expect(await session.sandbox.files.read('run.sh')).toEqual(file('run.sh', 'new\n', true).node);
});

test("the agent is told of the user's edit, and cannot overwrite it unread", async () => {
  const write = call('write_file', { path: 'a.js', content: 'agent' });
  const read = call('read_file', { path: 'a.js' });
  const session = await hosted({
    files: { 'a.js': 'first' },
    script: replies(read, { text: 'Seen.' }, calls(read, write), write),
  });
  await session.run();
  await session.editFiles([file('a.js', 'mine')]);
  await session.run();

  expect(session.all('notice').map(({ text }) => text)).toEqual([
    expect.stringMatching(/changed by the user.*a\.js/),
  ]);
  expect(session.results()).toEqual([
    'first',
    'mine',
    expect.stringContaining('The user has changed a.js'),
    'Wrote a.js, replacing 1 line with 1 line.',
  ]);
});

test('an edit is asked about again if the file changed while the question was open', async () => {
  const session = await hosted({
    files: { 'a.js': 'one\ntwo\n' },
    settings: { mode: 'ask' },
    script: replies(call('edit_file', { path: 'a.js', old_text: 'two', new_text: '2' })),
    async answer({ again }, { editFiles }) {
      if (!again) await editFiles([file('a.js', 'mine\ntwo\n')]);
      return { answer: 'once' };
    },
  });
  await session.run();
  expect(session.questions.map(({ action }) => action.diff.includes('mine'))).toEqual([false, true]);
  expect(session.sandbox.text('a.js')).toBe('mine\n2\n');
});

test('@path attaches a file, and an address attaches nothing', async () => {
  const files = { 'src/a.js': 'AAA', 'my notes.md': 'BBB', 'b.js': 'CCC' };
  const session = await hosted({ files, script: replies() });
  await session.run('See @src/a.js, @"my notes.md", @nothing and me@b.js');
  expect(session.last('user').attachments.map(({ path }) => path)).toEqual(['src/a.js', 'my notes.md']);
  expect(session.requests[0].messages[1].content).toMatch(/AAA.*BBB/s);
});

test('a @path that attaches nothing says why, and a handle, a package or a decorator says nothing', async () => {
  const session = await hosted({ files: { 'src/a.js': 'AAA', '.env': 'KEY=1' }, script: replies() });
  await session.run(
    'See @nope.js, @a.js, @src/gone and @.env. @ada has @types/node and `@x.y`:\n@app.get("/")',
  );
  await session.configure({ attachments: false });
  await session.run('See @src/a.js');
  expect(session.all('warning').map(({ text }) => text)).toEqual([
    '@nope.js was not attached: the project has no such file.',
    '@a.js was not attached: the project has no such file. Did you mean src/a.js?',
    '@src/gone was not attached: the project has no such file.',
    expect.stringContaining('@.env was not attached: it is withheld'),
    expect.stringContaining('attachments are switched off'),
  ]);
});

test('a model that writes to a withheld name is told that the real file is untouched', async () => {
  const script = replies(
    call('bash', { command: 'echo PORT=1 >> .env' }),
    call('bash', { command: 'echo PORT=1 >> .env.example' }),
    call('write_file', { path: 'api/.env', content: 'PORT=2' }),
    call('bash', { command: 'rm .env' }),
  );
  const files = { '.env': 'KEY=1', 'api/.env': 'KEY=2', 'api/a.js': '' };
  const session = await hosted({ files, script, answer: () => ({ answer: 'once' }) });
  await session.run();
  expect(session.all('result').map(({ status }) => status)).toEqual(Array(4).fill('ok'));
  expect(session.results().map((text) => /The user's own (\S+) is withheld/.exec(text)?.[1])).toEqual([
    '.env',
    undefined,
    'api/.env',
    undefined,
  ]);
});

test('a pasted image reaches the model', async () => {
  const session = await hosted({ script: replies() });
  await session.run('What is this?', {
    images: [{ mediaType: 'image/png', bytes: new Uint8Array([1, 2, 3]) }],
  });
  expect(JSON.stringify(session.requests[0])).toContain('data:image/png;base64,AQID');
});

test('a write over a CRLF file with a BOM keeps both', async () => {
  const script = replies(call('write_file', { path: 'a', content: 'one\n2\n' }));
  const session = await hosted({ files: { a: '\uFEFFone\r\ntwo\r\n' }, script });
  await session.run();
  expect(session.sandbox.text('a')).toBe('\uFEFFone\r\n2\r\n');
});

test('a failed edit does not quote a file that may not be read', async () => {
  const session = await hosted({
    files: { 'private/key': 'api_key = hunter2' },
    settings: { rules: [{ effect: 'deny', path: 'private' }] },
    script: replies(call('edit_file', { path: 'private/key', old_text: 'api_key = x', new_text: '' })),
  });
  await session.run();
  expect(session.last('result')).toMatchObject({
    status: 'denied',
    text: expect.not.stringContaining('hunter2'),
  });
});

const PNG = Uint8Array.from(Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex'));

test('a picture goes to a model that takes images, and other binaries are named by their first bytes', async () => {
  const files = {
    'shot.dat': PNG,
    paper: '%PDF-1.4\n1 0 obj',
    'a.zip': Uint8Array.of(0x50, 0x4b, 3, 4, 0, 0),
  };
  const script = () => replies(calls(...Object.keys(files).map((path) => call('read_file', { path }))));
  const seeing = await hosted({ files, script: script(), info: { images: true } });
  await seeing.run();
  expect(seeing.results().sort()).toEqual(
    [/\(ZIP\)/, /\(PDF\)/, /\(PNG\).*attached/].map((text) => expect.stringMatching(text)),
  );
  const picture = `data:image/png;base64,${Buffer.from(PNG).toString('base64')}`;
  expect(seeing.requests[1].messages.at(-1).content[1].image_url.url).toBe(picture);

  const blind = await hosted({ files, script: script(), info: { images: false } });
  await blind.run();
  expect(blind.results()).toContainEqual(expect.stringContaining('cannot see pictures'));
  expect(JSON.stringify(blind.requests)).not.toContain('base64');
});

async function written(path, before, input) {
  const session = await hosted({
    files: { [path]: before },
    script: replies(call('write_file', { path, ...input })),
  });
  await session.run();
  return { said: session.results()[0], text: session.sandbox.text(path) };
}

test('a write says how much it replaced, and that the file had not been read', async () => {
  expect((await written('a.js', 'a\nb\nc\n', { content: 'x\n' })).said).toBe(
    'Wrote a.js, replacing 3 lines with 1 line. You had not read the file.',
  );
});

test('an object is written as JSON to a JSON file, with its indent, and to no other', async () => {
  expect((await written('a.json', '{\n\t"a": 1\n}\n', { content: { a: [2] } })).text).toBe(
    '{\n\t"a": [\n\t\t2\n\t]\n}\n',
  );
  expect(await written('a.js', 'x', { content: { a: 2 } })).toEqual({
    text: 'x',
    said: expect.stringContaining('content: Expected a string'),
  });
});

test('an unknown argument stops a call that changes things, and is named after any other', async () => {
  expect(await written('a.js', 'x', { content: 'y', append: true })).toEqual({
    text: 'x',
    said: expect.stringContaining('It has no argument append'),
  });
  expect(await written('a.js', 'x', { content: 'y', explanation: 'Tidy' })).toEqual({
    text: 'y',
    said: expect.stringContaining('no such argument: explanation'),
  });
  const session = await hosted({
    files: { a: 'x' },
    script: replies(call('read_file', { path: 'a', end_line: 1 })),
  });
  await session.run();
  expect(session.results()).toEqual(['x\n[Ignored, as read_file has no such argument: end_line.]']);
});

const CODE = ['one', 'two', 'three'].map((name) => `function ${name}() {\n  return '${name}';\n}\n`);

test('a write with a placeholder for code changes nothing', async () => {
  const content = `${CODE[0]}// ... the other functions stay unchanged ...\n`;
  expect(await written('a.js', CODE.join(''), { content })).toEqual({
    text: CODE.join(''),
    said: expect.stringContaining('placeholder'),
  });
});

test.each([
  '// ...',
  '...',
  '// … existing code …',
  '# rest of the file remains the same',
  '/* Rest of the code */',
  '{/* ...previous content... */}',
  '<!-- other sections unchanged -->',
  '-- remaining definitions omitted',
  '// (keep all existing methods as before)',
  '[Rest of file unchanged]',
  '// two and three omitted for brevity',
  '// everything else stays the same',
  '// ...其他代码保持不变',
  'function two() { /* unchanged */ }',
  'function two() { ... }',
])('%j is refused in place of code', (line) => {
  expect(() => refusePlaceholder('a.js', CODE.join(''), `${CODE[0]}${line}\n`)).toThrow('placeholder');
  // It takes nothing away when all the code is still there, or when the file had it already.
  refusePlaceholder('a.js', CODE.join(''), `${CODE.join('')}${line}\n`);
  refusePlaceholder('a.js', `${CODE.join('')}${line}\n`, `${CODE[0]}${line}\n`);
});

test.each([
  'const { a, ...rest } = all; // ...rest goes to the child',
  '// Returns the list unchanged when it is empty.',
  '// The other functions call this one.',
  "console.log('Loading...'); // wait for it...",
  '// TODO: handle the remaining cases',
  '  ...existing,',
  ' * @param {...string} other',
])('%j is an honest line', (line) => {
  expect(() => refusePlaceholder('a.js', CODE.join(''), `${CODE[0]}${line}\n`)).not.toThrow();
});
