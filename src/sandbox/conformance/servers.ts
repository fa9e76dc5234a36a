import { bytesOf } from '../../../common/encodings';
import { byName, JobTable } from '../../../runtime/shell/job-table';
import type { OpenPort } from '../sandbox';
import { file, holds, refuses, same, start, stdoutOf, textOf, Watched, type Check } from './check';

const SERVER = `require('http').createServer((request, response) => {
  response.writeHead(201, { 'x-seen': request.method + ' ' + request.url });
  request.method === 'GET' ? response.end('hello') : request.pipe(response);
}).listen(0);`;

export const SERVER_CHECKS: Check[] = [
  {
    name: 'A dev server is announced, answers, and frees its port when it is killed',
    async run(sandbox) {
      const open = new Watched<OpenPort[]>([]);
      const heard = new Watched(0);
      await sandbox.ports.watch(open.set);
      await sandbox.files.apply([
        file('server.js', SERVER),
        file('package.json', '{"scripts": {"dev": "node server.js"}}'),
      ]);
      const { process, output } = await start(sandbox, 'npm run dev', { onListen: heard.set });
      const port = await Promise.race([heard.until(Boolean), process.wait().then(() => 0)]);
      holds(port !== 0, `The server ended: ${output.value.stderr}`);
      await open.until((ports) => ports.some((other) => other.port === port));

      const request = { method: 'POST', path: '/a?b=c', headers: [], body: bytesOf('ping') };
      const { status, headers, body } = await sandbox.ports.request(port, request);
      same([status, new Headers(headers).get('x-seen'), textOf(body)], [201, 'POST /a?b=c', 'ping']);
      same(await stdoutOf(sandbox, `curl -s localhost:${port}`), 'hello');

      await process.kill();
      await open.until((ports) => ports.length === 0);
      await refuses(sandbox.ports.request(port, request), 'A request to a closed port');
      await stdoutOf(
        sandbox,
        `node -e "const s = require('http').createServer().listen(${port}, () => s.close())"`,
      );
    },
  },
  {
    name: "One command lists and ends another's job",
    async run(sandbox) {
      const started = new Watched(false);
      const jobs = byName(new JobTable().callsFor({ onIdle: () => started.set(true) }));
      const { process } = await start(sandbox, 'sleep 600 &', { jobs });
      await started.until(Boolean);
      same(await stdoutOf(sandbox, 'jobs -p; kill %1; jobs -p', { jobs }), '1001\n');
      same(await process.wait(), 0);
    },
  },
];

export const TERMINAL_CHECKS: Check[] = [
  {
    name: 'The terminal runs lines, shares files, and obeys Ctrl-C',
    async run(sandbox) {
      await sandbox.files.apply([file('wait.js', `console.log('waiting' + 1); setInterval(() => {}, 1000)`)]);
      const screen = new Watched('');
      const shows = (text: string): Promise<string> => screen.until((all) => all.includes(text));
      const terminal = await sandbox.openTerminal({
        cols: 80,
        rows: 24,
        onOutput: (text) => screen.set(screen.value + text),
      });
      try {
        await terminal.write('node wait.js\r');
        await shows('waiting1');
        await terminal.resize({ cols: 100, rows: 30 });
        screen.set('');
        await terminal.write('\x03');
        await shows('$');
        await terminal.write('touch typed; echo $((6 * 7))é\r');
        await shows('42é');
        holds((await sandbox.files.read('typed')) !== undefined, 'A file made in the terminal is missing');
      } finally {
        await terminal.close();
      }
    },
  },
];
