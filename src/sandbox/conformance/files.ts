import { follow } from '../follow';
import { LIMITS, type FileChange } from '../sandbox';
import { file, folder, holds, link, refuses, same, start, stdoutOf, Watched, type Check } from './check';

const EVERY_BYTE = Uint8Array.from({ length: 256 * 40 }, (_, index) => index % 256);

const at = (changes: FileChange[], ...paths: string[]): (FileChange | undefined)[] =>
  paths.map((path) => changes.find((change) => change.path === path));

export const FILE_CHECKS: Check[] = [
  {
    name: 'Bytes, modes, links and empty folders are kept exactly',
    async run({ files }) {
      const given = [
        file('deep/down/data.bin', EVERY_BYTE),
        file('naïve 文件.txt', '\uFEFFone\r\ntwo'),
        file('__proto__', ''),
        file('run.sh', 'echo hi', true),
        link('short', 'deep/down'),
        folder('empty'),
      ];
      await files.apply(given);
      for (const { path, node } of given) same(await files.read(path), node);
      same(await files.read('missing'), undefined);
    },
  },
  {
    name: 'A listing is sorted, and stays out of node_modules and .git',
    async run({ files }) {
      await files.apply(['b.js', 'a/z.js', 'node_modules/x/i.js', '.git/HEAD'].map((path) => file(path, '')));
      const paths = async (from: string): Promise<string[]> =>
        (await files.list(from)).map(({ path }) => path);
      same(await paths(''), ['.git', 'a', 'a/z.js', 'b.js', 'node_modules']);
      same(await paths('a'), ['a/z.js']);
    },
  },
  {
    name: 'Paths and links cannot lead out of the workspace',
    async run({ files }) {
      await files.apply([folder('src'), link('in', 'src'), link('out', '../..'), link('loop', 'loop')]);
      same(await files.realPath('in/new/file.js'), 'src/new/file.js');
      for (const path of ['../x', 'out/x', 'loop']) same(await files.realPath(path), undefined);
      same(await follow(files, 'in'), { path: 'src', node: { kind: 'folder' } });
      for (const path of ['../x', 'out/x', 'loop']) same(await follow(files, path), undefined);
      await refuses(files.apply([file('../escaped', '')]), 'A write outside the workspace');
    },
  },
  {
    name: 'What a command changes is reported once, parents first',
    async run(sandbox) {
      const { files } = sandbox;
      await files.reset([file('gone', 'x'), file('edited', 'aaa'), file('tool', 'x'), file('kept', 'x')]);
      same(await files.takeChanges(), []);
      await stdoutOf(sandbox, 'printf bbb > edited; rm gone; chmod +x tool; mkdir -p a/b; ln -s kept alias');
      const changes = await files.takeChanges();
      same(at(changes, 'gone', 'edited', 'tool', 'alias', 'kept'), [
        { path: 'gone', node: null },
        file('edited', 'bbb'),
        file('tool', 'x', true),
        link('alias', 'kept'),
        undefined,
      ]);
      same(
        changes.filter(({ node }) => node?.kind === 'folder'),
        [folder('a'), folder('a/b')],
      );
      same(await files.takeChanges(), []);
    },
  },
  {
    name: 'What a program writes comes back, packages included',
    async run(sandbox) {
      const program = `const fs = require('fs');
        fs.mkdirSync('node_modules/pkg', { recursive: true });
        fs.copyFileSync('data.bin', 'node_modules/pkg/copy.bin');
        fs.renameSync('old', 'new');`;
      await sandbox.files.reset([
        file('p.js', program),
        file('data.bin', EVERY_BYTE),
        file('old/f', 'moved'),
      ]);
      await stdoutOf(sandbox, 'node p.js');
      same(at(await sandbox.files.takeChanges(), 'node_modules/pkg/copy.bin', 'new/f', 'old'), [
        file('node_modules/pkg/copy.bin', EVERY_BYTE),
        file('new/f', 'moved'),
        { path: 'old', node: null },
      ]);
    },
  },
  {
    name: 'A write by a command that keeps running is announced',
    async run(sandbox) {
      await sandbox.files.reset([file('node_modules/pkg/index.js', 'old')]);
      const calls = new Watched(0);
      await sandbox.files.watch(() => calls.set(calls.value + 1));
      await start(sandbox, 'printf new > node_modules/pkg/index.js; sleep 600');
      const wanted = file('node_modules/pkg/index.js', 'new');
      for (let seen = 0; ;) {
        seen = await calls.until((count) => count > seen);
        const [change] = at(await sandbox.files.takeChanges(), wanted.path);
        if (change?.node?.kind === 'file' && change.node.bytes.length > 0) return same(change, wanted);
      }
    },
  },
  {
    name: 'A reset ends every command and replaces every file',
    async run(sandbox) {
      const { process, output } = await start(sandbox, 'echo x > old; echo up; sleep 600');
      await output.until(({ stdout }) => stdout !== '');
      await sandbox.files.reset([file('new', '')]);
      holds((await process.wait()) !== 0, 'The ended command gave code 0');
      same(await stdoutOf(sandbox, 'ls -A'), 'new\n');
    },
  },
  {
    name: 'A change past a limit is refused whole',
    async run({ files }) {
      const changes = [file('small', ''), file('huge', new Uint8Array(LIMITS.fileBytes + 1))];
      await refuses(files.apply(changes), 'A file past the limit');
      same(await files.list(''), []);
    },
  },
];
