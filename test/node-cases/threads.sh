### a thread gets its data, answers, prints and exits
cat > main.js <<'JS'
const { Worker, isMainThread, parentPort, workerData, threadId, setEnvironmentData, getEnvironmentData } = require('worker_threads');
if (isMainThread) {
  setEnvironmentData('mode', 'test');
  const worker = new Worker(__filename, { workerData: { when: new Date(5), ids: new Set([1n]), pid: process.pid }, argv: [7], env: { A: 'b' }, stdout: true });
  const seen = [];
  for (const event of ['online', 'message', 'exit']) worker.on(event, (value) => seen.push([event, value]));
  worker.postMessage(new Map([['x', 2]]));
  let printed = '';
  worker.stdout.on('data', (bytes) => (printed += bytes));
  process.on('exit', () => console.log(JSON.stringify(seen), printed));
} else {
  parentPort.once('message', (map) => {
    console.log('from the thread');
    parentPort.postMessage([map.get('x'), +workerData.when, workerData.ids.has(1n), workerData.pid === process.pid, threadId, process.argv[2], process.env.A, getEnvironmentData('mode')]);
    process.exitCode = 3;
  });
}
JS
node main.js
### a thread's error reaches its parent, and a busy one can be terminated
cat > main.mjs <<'JS'
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
const failing = new Worker('throw Object.assign(new RangeError("no"), { code: "E_MINE" })', { eval: true });
const [error] = await once(failing, 'error');
console.log(error instanceof RangeError, error.message, error.code);
const busy = new Worker('require("worker_threads").parentPort.postMessage(1); for (;;);', { eval: true });
await once(busy, 'message');
console.log(await busy.terminate());
try { new Worker('a.js') } catch ({ code }) { console.log(code) }
try { new Worker('./a.js', { workerData: () => {} }) } catch ({ name }) { console.log(name) }
new Worker('setInterval(() => {}, 1000)', { eval: true }).unref();
JS
node main.mjs
### a blocked thread takes a message from a transferred port, as synckit does
cat > main.js <<'JS'
const { Worker, MessageChannel, receiveMessageOnPort, isMainThread, workerData } = require('worker_threads');
if (isMainThread) {
  const { port1, port2 } = new MessageChannel();
  const flag = new Int32Array(new SharedArrayBuffer(4));
  port1.postMessage('sent before the transfer');
  new Worker(__filename, { workerData: { deep: [{ port: port2 }], flag }, transferList: [port2] }).unref();
  for (let n = 0; n < 3; n++) {
    Atomics.wait(flag, 0, n);
    console.log(receiveMessageOnPort(port1), receiveMessageOnPort(port1));
    port1.postMessage(n);
  }
} else {
  const { deep: [{ port }], flag } = workerData;
  port.on('message', (got) => {
    port.postMessage({ got, odd: [NaN, undefined, Uint8Array.of(1), new Map([[1, /a/g]])] });
    Atomics.add(flag, 0, 1);
    Atomics.notify(flag, 0);
  });
}
JS
node main.js
### a channel within one thread keeps the process alive only while it is listened to
node -e '
const { port1, port2 } = new MessageChannel();
const bytes = Uint8Array.of(1, 2);
port2.on("close", () => console.log("closed"));
port2.onmessage = ({ data }) => { console.log(data); port1.close() };
port1.postMessage(bytes, [bytes.buffer]);
console.log(bytes.length, port1.hasRef(), port2.hasRef());
new MessageChannel().port1.postMessage("unheard");'
### of processes that race, one creates the file, and no append is lost
cat > race.js <<'JS'
const fs = require('fs');
fs.writeFileSync(`ready${process.argv[2]}`, '');
while (![1, 2, 3].every((n) => fs.existsSync(`ready${n}`)));
for (let n = 0; n < 100; n++) {
  try { fs.closeSync(fs.openSync(`lock${n}`, 'wx')); fs.appendFileSync('won', 'x'); } catch {}
  fs.appendFileSync('log', 'x');
}
JS
node race.js 1 & node race.js 2 & node race.js 3; wait
wc -c < won; wc -c < log
### a program blocks on input that is still to come
(echo one; sleep 0.2; echo two) | node -e 'const b = Buffer.alloc(4); fs.readSync(0, b); console.log(JSON.stringify([b + "", fs.readFileSync(0, "utf8")]))'
### execSync reaches a server, and its timeout stops a busy loop
node -e 'http.createServer((_, r) => { r.end("served"); setTimeout(process.exit, 100) }).listen(39187, () => fs.writeFileSync("up", ""))' &
node -e '
while (!fs.existsSync("up"));
console.log(child_process.execSync("curl -s localhost:39187") + "");
const { error, signal } = child_process.spawnSync("node", ["-e", "for (;;);"], { timeout: 200 });
console.log(error.code, signal);'
wait
### a child knows its own pid, takes a signal by it, and exchanges structured messages
cat > child.js <<'JS'
process.on('SIGUSR2', () => process.exit(4));
process.on('message', (set) => process.send(set.add(process.pid)));
JS
node -e '
const child = child_process.fork("child.js", { serialization: "advanced" });
child.send(new Set([1n]));
child.on("message", (set) => { console.log(set.has(1n), set.has(child.pid)); process.kill(child.pid, "SIGUSR2") });
child.on("exit", (code) => { try { process.kill(child.pid, 0) } catch (error) { console.log(code, error.code) } });'
### an open file outlives its name, and a large one crosses whole
node -e '
const fd = fs.openSync("a", "w+");
fs.writeSync(fd, "abcdef"); const before = fs.readFileSync("a"); fs.writeSync(fd, "X", 1);
fs.renameSync("a", "b"); fs.ftruncateSync(fd, 3); console.log(before + "", fs.readFileSync("b", "utf8"));
fs.unlinkSync("b"); fs.writeSync(fd, "Z", 4); console.log(fs.fstatSync(fd).size, fs.readdirSync("."));
const large = Buffer.alloc(3e6).map((_, at) => at % 251);
fs.writeFileSync("large", large); console.log(fs.readFileSync("large").equals(large));'
### a package that appears, or a link that is turned, is seen by the next lookup
mkdir -p node_modules one two; echo 1 > one/index.js; ln -s ../one node_modules/linked
cat > look.js <<'JS'
const { existsSync } = require('fs');
console.log(['new/lib/a.js', 'linked/index.js', 'linked/dist/a.js', '.cache/a'].map((path) => existsSync(`${__dirname}/node_modules/${path}`)).join());
JS
node look.js
mkdir one/dist node_modules/.cache; touch one/dist/a.js node_modules/.cache/a; node look.js
mkdir -p node_modules/new/lib; touch node_modules/new/lib/a.js; node look.js
rm node_modules/linked; ln -s ../two node_modules/linked; node look.js
### fs.watch and fs.watchFile hear another process
mkdir -p src/deep; echo 1 > src/a
node -e '
const watcher = fs.watch("src", { recursive: true }, (_, name) => {
  if (name !== "deep/b") return;
  watcher.close();
  fs.watchFile("src/a", { interval: 10 }, (now, before) => { console.log(name, before.size, now.size); fs.unwatchFile("src/a") });
  setTimeout(() => child_process.exec("echo 22 >> src/a"), 50);
});
child_process.exec("echo 1 > src/deep/b");'
### a WASI program writes a file, and exits with its own code
cat > main.js <<'JS'
const text = (s) => [s.length, ...Buffer.from(s)];
const list = (items) => [items.length, ...items.flat()];
const section = (id, items) => [id, list(items).length, ...list(items)];
const [I32, I64] = [0x7f, 0x7e];
const numbers = (...all) => all.flatMap((n) => [0x41, n]);
const imported = (name, type) => [...text('wasi_snapshot_preview1'), ...text(name), 0, type];
// path_open(3, 0, "out", O_CREAT, write, 0, 0, &fd); fd_write(fd, iovec, 1, &n); proc_exit(errno of a missing file)
const open = (name, flags) => [...numbers(3, 0, name, 3, flags), 0x42, 0xc0, 0, 0x42, 0, ...numbers(0, 20), 0x10, 0];
const body = [0, ...open(8, 1), 0x1a, ...numbers(20), 0x28, 2, 0, ...numbers(0, 1, 24), 0x10, 1, 0x1a, ...open(11, 0), 0x10, 2, 0x0b];
const bytes = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0,
  ...section(1, [[0x60, ...list([I32, I32, I32, I32, I32, I64, I64, I32, I32]), 1, I32], [0x60, ...list([I32, I32, I32, I32]), 1, I32], [0x60, 1, I32, 0], [0x60, 0, 0]]),
  ...section(2, [imported('path_open', 0), imported('fd_write', 1), imported('proc_exit', 2)]),
  ...section(3, [3]), ...section(5, [[0, 1]]),
  ...section(7, [[...text('memory'), 2, 0], [...text('_start'), 0, 3]]),
  ...section(10, [list(body)]),
  ...section(11, [[0, 0x41, 0, 0x0b, ...list([11, 0, 0, 0, 3, 0, 0, 0, ...Buffer.from('outyes')])]]));
const wasi = new (require('wasi').WASI)({ version: 'preview1', preopens: { '/': '.' } });
console.log(wasi.start(new WebAssembly.Instance(new WebAssembly.Module(bytes), wasi.getImportObject())), require('fs').readFileSync('out', 'utf8'));
JS
node main.js
