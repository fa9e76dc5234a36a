import { bytesOf } from '../../../common/encodings';
import { LIMITS } from '../sandbox';
import { file, folder, holds, run, same, start, stdoutOf, type Check } from './check';

export const COMMAND_CHECKS: Check[] = [
  {
    name: 'The shell has pipes, redirects, globs and the text tools',
    async run(sandbox) {
      await sandbox.files.apply([file('src/a.txt', 'pear 2\napple 1\n'), file('src/b.txt', 'apple 4\n')]);
      const command = `grep -h apple src/*.txt | sed s/apple/fig/ > out && awk '{ n += $2 } END { print $1, n }' out
        find . -name '*.txt' | sort | head -1
        echo '{ "n": [1, 2] }' | jq '.n | add'`;
      same(await stdoutOf(sandbox, command), 'fig 5\n./src/a.txt\n3\n');
    },
  },
  {
    name: 'git commits, and sees what changed since',
    async run(sandbox) {
      await sandbox.files.apply([file('a.txt', 'one\n')]);
      const command = 'git init -q && git add . && git commit -qm First && echo two > a.txt && git status -s';
      same(await stdoutOf(sandbox, command), ' M a.txt\n');
    },
  },
  {
    name: 'A command gets its folder and variables, and leaves none behind',
    async run(sandbox) {
      await sandbox.files.apply([folder('sub'), file('env.js', 'console.log(process.env.WHO)')]);
      const options = { cwd: 'sub', env: { WHO: 'me' } };
      same(
        await stdoutOf(sandbox, 'pwd; node /workspace/env.js; export LEFT=1', options),
        '/workspace/sub\nme\n',
      );
      same(await stdoutOf(sandbox, 'echo "$PWD [$WHO$LEFT]"'), '/workspace []\n');
    },
  },
  {
    name: 'stdout, stderr and the exit code stay apart',
    async run(sandbox) {
      const result = await run(
        sandbox,
        `node -e "console.log('out'); console.error('err'); process.exitCode = 7"`,
      );
      same(result, { code: 7, stdout: 'out\n', stderr: 'err\n' });
      same((await run(sandbox, 'no-such-command')).code, 127);
    },
  },
  {
    name: 'Long and binary output arrives unchanged',
    async run(sandbox) {
      const expected = Uint8Array.from({ length: 200_000 }, (_, index) => index % 251);
      await sandbox.files.apply([file('data', expected)]);
      const chunks: Uint8Array<ArrayBuffer>[] = [];
      await stdoutOf(sandbox, `node -e "process.stdout.write(require('fs').readFileSync('data'))"`, {
        onOutput: (_, bytes) => chunks.push(new Uint8Array(bytes)),
      });
      same(new Uint8Array(await new Blob(chunks).arrayBuffer()), expected);
    },
  },
  {
    name: 'Output streams while input is open, and input can end',
    async run(sandbox) {
      const program = `process.stdin.on('data', (d) => process.stdout.write(d)).on('end', () => console.log('end'))`;
      const { process, output } = await start(sandbox, `node -e "${program}"`, { stdin: 'open' });
      await process.write(bytesOf('é\r\n'));
      await output.until(({ stdout }) => stdout.endsWith('\n'));
      await process.endInput();
      same([await process.wait(), output.value.stdout], [0, 'é\r\nend\n']);
    },
  },
  {
    name: 'A program leaves the input that it does not read',
    async run(sandbox) {
      same(
        await stdoutOf(sandbox, `printf '1\\n2\\n' | while read n; do node -p "$n * 10"; done`),
        '10\n20\n',
      );
    },
  },
  {
    name: 'An endless loop can be killed, in Node and in the shell',
    async run(sandbox) {
      await sandbox.files.apply([
        file('spin.js', `require('fs').writeSync(1, 'up'); while (true) {}`),
        file(
          'beat.js',
          `require('fs').writeSync(1, 'up'); while (true) require('fs').writeFileSync('beat', '')`,
        ),
      ]);
      for (const command of ['node spin.js', 'node beat.js', 'echo up; while true; do :; done']) {
        const { process, output } = await start(sandbox, command);
        await output.until(({ stdout }) => stdout !== '');
        await process.kill();
        holds((await process.wait()) !== 0, `\`${command}\` gave code 0 when killed`);
        // The code may be the adapter's own. It says so when no exit came, and a live loop writes its file again.
        holds(!output.value.stderr.includes('still be running'), `\`${command}\` outlived its kill`);
        const { code } = await run(sandbox, 'rm -f beat; sleep 0.2; test ! -e beat');
        holds(code === 0, `\`${command}\` went on writing after its kill`);
      }
      same(await stdoutOf(sandbox, 'node -p 1+1'), '2\n');
    },
  },
  {
    name: 'Endless output is stopped',
    async run(sandbox) {
      let printed = 0;
      const program = `const more = () => process.stdout.write('x'.repeat(1e6), () => setTimeout(more)); more()`;
      const { code } = await run(sandbox, `node -e "${program}"`, {
        onOutput: (_, bytes) => (printed += bytes.length),
      });
      holds(code !== 0, 'It gave code 0');
      holds(
        printed > LIMITS.outputBytes / 2 && printed < LIMITS.outputBytes * 2,
        `It printed ${printed} bytes`,
      );
    },
  },
  {
    name: 'A refused command does not run, even inside an npm script',
    async run(sandbox) {
      const scripts = { clean: 'F=precious; rm $F' };
      await sandbox.files.apply([file('package.json', JSON.stringify({ scripts })), file('precious', '')]);
      const { code, stderr } = await run(sandbox, 'npm run clean', {
        mayStart: async (argv) => (argv.join(' ') === 'rm precious' ? 'Not that one.' : undefined),
      });
      holds(code !== 0 && stderr.includes('Not that one.'), `It gave code ${code} and said ${stderr}`);
      holds((await sandbox.files.read('precious')) !== undefined, 'The file was removed');
    },
  },
  {
    name: 'npm test runs ES modules under node --test, and fails when they do',
    async run(sandbox) {
      const test = `import test from 'node:test'; import assert from 'node:assert'; import { two } from './two.js';
        test('two', () => assert.equal(two, 2));`;
      await sandbox.files.apply([
        file('package.json', JSON.stringify({ type: 'module', scripts: { test: 'node --test' } })),
        file('two.test.js', test),
        file('two.js', 'export const two = 3;'),
      ]);
      same((await run(sandbox, 'npm test')).code, 1);
      const stdout = await stdoutOf(sandbox, 'sed -i s/3/2/ two.js && npm test');
      holds(stdout.includes('pass 1'), `It printed ${stdout}`);
    },
  },
  {
    name: "A project's own binaries run from its scripts",
    async run(sandbox) {
      await sandbox.files.apply([
        file('package.json', JSON.stringify({ scripts: { greet: 'greet you' } })),
        file('node_modules/greet/cli.js', `#!/usr/bin/env node\nconsole.log('hello', process.argv[2])`, true),
        { path: 'node_modules/.bin/greet', node: { kind: 'symlink', target: '../greet/cli.js' } },
      ]);
      const stdout = await stdoutOf(sandbox, 'npm run greet');
      holds(stdout.includes('hello you'), `It printed ${stdout}`);
    },
  },
];
