### ticks, promises, timers, I/O and immediates come in Node's order
cat > o.js <<'E'
const log = console.log;
require('fs').readFile(__filename, () => {
  setTimeout(() => { log('timer 1'); Promise.resolve().then(() => log('between')) });
  setTimeout(() => log('timer 2'));
  setImmediate(() => { log('immediate 1'); process.nextTick(log, 'its tick') });
  setImmediate(() => log('immediate 2'));
  Promise.resolve().then(() => { process.nextTick(log, 'tick from promise'); return 1 }).then(() => log('promise 2'));
  process.nextTick(() => { log('tick'); process.nextTick(log, 'nested tick') });
  queueMicrotask(() => log('microtask'));
});
E
node o.js; node --input-type=module -e 'process.nextTick(console.log, "tick"); Promise.resolve("promise").then(console.log)'
### timers can be cleared, refreshed and unreferenced
node -e '
let n = 0; const i = setInterval(() => { if (++n === 3) { clearInterval(i); console.log("three") } }, 1);
clearTimeout(+setTimeout(() => console.log("never"), 1)); clearImmediate(setImmediate(() => console.log("never")));
const t = setTimeout(() => console.log("never"), 60000); t.unref(); console.log(t.hasRef(), t.constructor.name);
const { setTimeout: sleep } = require("timers/promises");
process.once("beforeExit", async () => { console.log(await sleep(1, "again")); await sleep(9999, 0, { signal: AbortSignal.timeout(1) }).catch((e) => console.log(e.name)) });
process.on("exit", (c) => console.log("exit", c))'
### exit codes
node -e 'process.exit(259)'; echo $?
node -e 'try { process.exit(2) } catch {} finally { console.log("no"); fs.writeFileSync("no", "") }'; echo $?; ls
node -e 'process.on("exit", () => { process.exitCode = 5 })'; echo $?
node -e 'Promise.reject(new Error("x"))' 2>/dev/null; echo $?
node -e 'Promise.resolve().then(() => process.exit(6)); setTimeout(() => console.log("no"), 1)'; echo $?
node -e 'setTimeout(() => { throw 1 }, 1); setInterval(() => {}, 10)' 2>/dev/null; echo $?
node -e 'queueMicrotask(() => { throw new Error("m") })' 2>/dev/null; echo $?
node -e 'const t = new EventTarget(); t.addEventListener("x", () => { throw new Error("l") }); t.dispatchEvent(new Event("x"))' 2>/dev/null; echo $?
node --nope 2>/dev/null; echo $?
### uncaught errors can be handled
node -e '
process.on("uncaughtException", (e, origin) => console.log(e.message, origin));
process.on("unhandledRejection", (e) => console.log("rejected", e));
process.on("warning", (w) => console.log(w.name, w.code));
setTimeout(() => Promise.reject(7), 20); const p = Promise.reject(1); Promise.resolve().then(() => p.catch(() => {}));
process.emitWarning("w", { code: "C" }); throw new Error("main")' 2>/dev/null
### arguments, environment and folder
mkdir sub; printf 'A=1 # note\nexport B="x y"\nHOME=no\n' > .env
echo 'process.env.N = 1; process.chdir("sub"); console.log(process.argv.slice(1), process.execArgv, process.env.N, process.env.A, process.env.B, process.env.HOME, process.cwd(), require("path").resolve("x"))' > a.js
node --env-file=.env a.js --flag 'two words'; node -p 'process.argv.slice(1)' -- -a b; node -e 'var a = 1; console.log(globalThis.a, String(process))'
### standard input
printf 'a\r\nb\nc' | node -e '(async () => { for await (const l of readline.createInterface({ input: process.stdin })) console.log([l]) })()'
echo é | node -e 'process.stdin.setEncoding("utf8").on("data", (d) => console.log([d])).on("end", () => console.log("end"))'
echo Ada | node -e 'const r = require("readline/promises").createInterface(process.stdin, process.stdout); r.question("Name? ").then((n) => { console.log(n); r.close() })'
echo piped | node -e 'process.stdin.pipe(process.stdout)'; echo 'console.log(1)' | node; echo '1 + 1' | node -p
seq 3 | while read n; do node -p "$n * 2" < /dev/null; done; seq 50000 | node -p 'fs.readFileSync("/dev/stdin", "utf8").length'
### a flood of output arrives whole and in order
node -e 'for (let i = 0; i < 20000; i++) console.log(i)' > out; seq 0 19999 | cmp - out && echo same
### console
node -e '
console.group("g"); console.log("a\nb", { c: 1 }); console.groupEnd(); console.count(); console.count("x"); console.count();
console.table([{ a: 1, b: "é" }, { a: 2, c: [1] }]); console.table(["x"]); console.table(new Map([[1, 2]])); console.dir({ a: { b: { c: { d: 1 } } } }, { depth: 0 });
console.log("%d%% %j %o", 5, { a: 1 }, [1], class A extends Map {}, async () => {}, Symbol("s"), new Date(0), /x/g, Buffer.alloc(60), new Uint8Array(2), Object.create(null));
class P { #h = 1; x = 1; get y() { return 1 } }; const o = { p: new P() }; o.o = o; console.log(o, new URL("http://a/b").pathname, [undefined, null, NaN], "s");
const keys = new Map([["k", 1]]).keys(); console.log(keys, new Set([1, 2]).values()); console.log([...keys]);
new console.Console(process.stdout).info("own")'
### execSync and spawnSync
node -e '
const { execSync, execFileSync, spawnSync } = child_process; const text = { encoding: "utf8" };
fs.writeFileSync("in", "b\na\n"); execSync("sort in > out; sleep 0.01"); console.log([fs.readFileSync("out", "utf8")]);
console.log([execSync("tr a-z A-Z | awk \"{ print \\$1 }\"", { ...text, input: "up down" }), execFileSync("echo", ["$HOME", "a\x27b"], text)]);
try { execSync("echo o; echo e >&2; exit 3", { stdio: "pipe" }) } catch (e) { console.log(e.status, String(e.stdout), e.message) }
console.log(spawnSync("nope").error.code, spawnSync("sleep", ["5"], { timeout: 20 }).error.code);
fs.mkdirSync("d"); execSync("pwd; echo $V", { cwd: "d", env: { ...process.env, V: "v" }, stdio: "inherit" })'
### node inside execSync runs async code, timers and modules to their end
cat > child.mjs <<'E'
import fs from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { execSync } from 'node:child_process';
class Base { name() { return 'base' } }
class Child extends Base { async name() { await null; return `${super.name()} ${arguments[0]}` } static async *count() { yield 1; await sleep(2); yield* [2, 3] } }
const twice = async (x) => ({ value: (await x) * 2 })
await fs.writeFile('made', 'by child')
outer: for await (const n of Child.count()) { if (n === 2) continue outer; console.log(n) }
for await (const chunk of process.stdin) console.log(String(chunk))
try { await Promise.any([Promise.reject(1)]) } catch (e) { console.log(e.name) }
console.log(await new Child().name('x'), await twice(2), typeof mine, (await import('node:path')).sep, String(execSync('node -p 6*7')))
process.exitCode = 3
E
node -e '
globalThis.mine = 1; setTimeout(() => console.log("parent timer"), 0);
const r = child_process.spawnSync(process.execPath, ["child.mjs"], { encoding: "utf8", input: "given" });
console.log(r.status, r.stdout, r.stderr, fs.readFileSync("made", "utf8"), mine);
console.log(child_process.spawnSync("node", ["-e", "(async () => { throw new Error(1) })()"]).status);
fs.writeFileSync("a.test.js", "require(\"node:test\")(\"t\", async () => {})"); console.log(/# pass 1/.test(child_process.execSync("node --test --test-reporter=tap")))'
### git runs inside execSync
echo a > a; node -p 'child_process.execSync("git init -q; git add a; git -c user.name=A -c user.email=a@example.com commit -qm first; git log --format=%s") + ""' 2>/dev/null
### work that an exited program left with the browser never runs in the next one
node -e 'new Blob([Buffer.alloc(3e7)]).text().then(() => console.log("late")); process.exit()'; node -e 'setTimeout(console.log, 200, "next")'
### spawn, exec and fork
echo 'process.on("message", (m) => { process.send({ got: m, argv: process.argv[2] }); process.disconnect() })' > forked.js
cat > main.mjs <<'E'
import { spawn, exec, fork } from 'node:child_process'; import { once } from 'node:events'; import { promisify } from 'node:util';
console.log(await promisify(exec)('echo out; echo err >&2'));
await promisify(exec)('exit 4').catch((e) => console.log(e.code, e.cmd));
const echo = spawn('node', ['-e', 'process.stdin.on("data", (d) => process.stdout.write("got " + d))']);
for (const word of ['a', 'b']) { echo.stdin.write(word); console.log(String(await once(echo.stdout, 'data'))) }
echo.stdin.end(); console.log(await once(echo, 'close'));
const busy = spawn('node', ['-e', 'console.log(1); for (;;);']); await once(busy.stdout, 'data'); busy.kill(); console.log(await once(busy, 'exit'));
const polite = spawn('node', ['-e', 'process.on("SIGTERM", () => process.exit(8)); console.log(1); setInterval(() => {}, 99)']);
await once(polite.stdout, 'data'); polite.kill(); console.log(await once(polite, 'exit'));
console.log((await once(spawn('nope'), 'error'))[0].message);
const forked = fork('forked.js', ['arg']); forked.send([1]); console.log((await once(forked, 'message'))[0], await once(forked, 'exit'));
await once(spawn('echo', ['inherited'], { stdio: 'inherit' }), 'close');
E
node main.mjs
### programs that run at once see each other's files
node -e 'const w = fs.watch(".", (_, name) => { if (name === "go") { w.close(); console.log("saw", name) } }); fs.writeFileSync("ready", "")' &
until [ -e ready ]; do sleep 0.01; done; touch go; wait
for n in 1 2 3; do node -e "for (let i = 0; i < 200; i++) fs.appendFileSync('log', '$n\n')" & done; wait
sort log | uniq -c; node -p 'fs.readFileSync("log").length'
### a signal that crosses a child's exit never reaches the next child
echo 'process.on("message", () => { process.send("done"); process.exit(); })' > child.cjs
cat > parent.mjs <<'E'
import { fork } from 'node:child_process';
let answered = 0;
for (let i = 0; i < 20; i++) {
  const child = fork('child.cjs').on('error', () => {}).on('message', () => { answered++; child.kill(); });
  child.send('start');
  await new Promise((closed) => child.on('close', closed));
}
console.log(answered);
E
node parent.mjs
### TZ sets the local time of dates and formats
cat > z.js <<'E2'
const show = (d) => console.log(+d, String(d), d.getDay(), d.getDate(), d.getHours(), d.getMinutes(), d.getTimezoneOffset());
for (const day of [[2024, 2, 10, 2, 30], [2024, 10, 3, 1, 30], [2024, 2, 31, 2, 30], [2024, 9, 27, 2, 30], [99, 13], [NaN, 1]]) show(new Date(...day));
for (const text of ['2024-07-01', '2024-07', '2024-07-01T10:00', '2024-07-01T10:00:00.5Z', '2024-07-01T10:00+05:30', '2024-07-01 10:00', '7/1/2024',
  'July 1, 2024 10:00 PM', 'Jul 1 2024 10:00 PDT', 'Mon, 01 Jul 2024 10:00:00 -0300', String(new Date(1e12)), 'soon']) console.log(+new Date(text), Date.parse(text));
const d = new Date(1710000000000);
console.log(d.setDate(d.getDate() + 30), d.setHours(0, 0, 0, 0), d.setMonth(11), new Date(NaN).setFullYear(2020), d.toDateString(), d.toTimeString());
console.log(d.toLocaleDateString('en-GB'), d.toLocaleTimeString('en-GB'), d.toLocaleTimeString('en-GB', { timeZone: 'UTC' }), Intl.DateTimeFormat('en-GB').format(d));
class Day extends Date {}
console.log(new Day(2024, 0) instanceof Day, d instanceof Date, d.constructor === Date, Object.keys(Date.prototype), typeof Date(), d, +new Date(d) === +d);
E2
for zone in America/New_York Europe/Paris :Asia/Kathmandu UTC; do TZ=$zone node z.js; done
TZ=Nowhere node -p 'new Date(0).getHours()'
TZ=UTC node -e 'const d = new Date(0); for (const zone of ["Asia/Tokyo", "America/Lima", "UTC"]) { process.env.TZ = zone; console.log(d.getHours(), new Intl.DateTimeFormat().resolvedOptions().timeZone) }'
TZ=Asia/Tokyo node -e 'console.log(require("vm").runInNewContext("new Date(0).getHours()"), String(require("child_process").execSync("TZ=Europe/Paris node -p \"new Date(0).getHours()\"")).trim(), new Date(0).getHours())'
