### import() works in generated code, relative to the file that made it
mkdir lib; echo 'export default 5' > lib/m.mjs
cat > lib/a.cjs <<'E'
const AsyncFunction = (async () => {}).constructor;
class K { import(a) { return a } }
Promise.all([new Function('m', 'return import(m)')('./m.mjs'), eval('import("./m.mjs")'), new AsyncFunction('return import("./m.mjs")')()])
  .then((all) => console.log(all.map((m) => m.default), new K().import('import(1)'), (() => {}).constructor === Function, Function('a', 'return a')(1)));
E
node lib/a.cjs
### using, and the flags that tools pass to their children
echo 'await using a = { async [Symbol.asyncDispose]() { console.log("closed") } }; console.log(import.meta.main, import.meta.resolve("./x", "file:///a/b"))' > u.mjs
node --experimental-import-meta-resolve --experimental-vm-modules --no-experimental-webstorage --conditions development --max-old-space-size=99 u.mjs
node -p '[parseInt(process.versions.node), navigator.userAgent, typeof DisposableStack, module.constructor.builtinModules.includes("node:test")]'
### registerHooks sees import and require
echo 'hello' > a.txt; echo 'module.exports = "old"' > c.cjs
cat > hooks.mjs <<'E'
import { registerHooks } from 'node:module'; import fs from 'node:fs';
globalThis.hooks = registerHooks({
  resolve: (s, c, next) => s === 'virtual' ? { url: 'v:one', shortCircuit: true } : next(s.replace('@/', './'), c),
  load(url, c, next) {
    if (url === 'v:one') return { format: 'module', source: 'export default 1', shortCircuit: true };
    if (url.endsWith('.txt')) return { format: 'commonjs', source: `exports.text = ${JSON.stringify(fs.readFileSync(new URL(url), 'utf8'))}`, shortCircuit: true };
    const loaded = next(url, c); return url.endsWith('c.cjs') ? { ...loaded, source: String(loaded.source).replace('old', 'new') } : loaded;
  },
});
E
cat > main.mjs <<'E'
import one from 'virtual'; import { text } from '@/a.txt'; import { createRequire } from 'node:module';
const require = createRequire(import.meta.url);
console.log(one, text, require('@/c.cjs'), import.meta.resolve('virtual'), typeof require('path').join);
hooks.deregister(); await import('@/c.cjs').catch((e) => console.log(e.code));
E
node --import ./hooks.mjs main.mjs
### register and --loader chain asynchronous hooks, which live apart from the program
echo 'export const state = { n: 0 }' > state.mjs
cat > upper.mjs <<'E'
import { state } from './state.mjs'; import { readFile } from 'node:fs/promises'; let mark = '';
export function initialize(data) { mark = data?.mark ?? '?'; state.n++ }
export async function load(url, c, next) {
  return url.endsWith('.up') ? { format: 'module', shortCircuit: true, source: `${await readFile(new URL(url), 'utf8')}`.toLowerCase().replace('#', mark) } : next(url);
}
E
echo 'export const resolve = async (s, c, next) => next(s === "alias" ? "./a.up" : s)' > alias.mjs
echo 'IMPORT "./B.UP"; EXPORT DEFAULT "#"' > a.up; echo 'IMPORT "./A.UP"; CONSOLE.LOG("B")' > b.up
echo 'import a from "alias"; import { state } from "./state.mjs"; console.log(a, state.n)' > main.mjs
echo 'import { register } from "node:module"; register("./upper.mjs", import.meta.url, { data: { mark: "!" } }); register("./alias.mjs", import.meta.url)' > r.mjs
node --import ./r.mjs main.mjs; node --no-warnings --loader ./upper.mjs --experimental-loader=./alias.mjs main.mjs
echo 'export const resolve = () => 1' > bad.mjs; node --no-warnings --loader ./bad.mjs main.mjs 2>/dev/null; echo $?
### a require hook gets TypeScript as it is written, and its CommonJS runs as that
echo '{"type":"module"}' > package.json; echo 'export const n: number = 1' > a.ts
cat > main.cjs <<'E'
require.extensions['.ts'] = (m, f) => { const compile = m._compile; m._compile = (code) => compile.call(m, `exports.saw = ${JSON.stringify(code)}`, f); require.extensions['.js'](m, f) };
console.log(require('./a'), require('module').findPackageJSON('./a.ts', __filename));
E
node main.cjs
### source maps place stack frames
printf '\n\n  throw new Error("x")\n' > a.src
printf 'throw new Error("x")\n//# sourceMappingURL=a.map\n' > a.js; echo '{"version":3,"sources":["a.src"],"names":[],"mappings":"AAEE,MAAM"}' > a.map
for flag in --enable-source-maps --no-warnings; do node $flag a.js 2>&1 | grep -o -m1 'at .*a\..*' | grep -o 'a\.[a-z]*:.*[0-9]'; done
node --enable-source-maps -e 'try { require("./a") } catch {} console.log(module.constructor.findSourceMap(require.resolve("./a")).findEntry(0, 6).originalLine)'
### AsyncLocalStorage follows overlapping runs through every kind of wait
cat > a.mjs <<'E'
import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks'; import fs from 'node:fs'; import { setTimeout as pause } from 'node:timers/promises';
const als = new AsyncLocalStorage(), other = new AsyncLocalStorage({ defaultValue: 'none' }); let open; const gate = new Promise((r) => (open = r));
async function serve(ms) {
  const seen = []; const note = () => void seen.push(als.getStore());
  await pause(ms); note(); await 1; note(); for (let i = 0; i < 500; i++) await i; note();
  if (ms === 9) { open(); await null; note() } await gate; note(); await null; note();
  await Promise.reject().catch(note); try { await Promise.reject() } catch { note() }
  await { then: (r) => setTimeout(r) }; note(); await fs.promises.readdir('.'); note();
  for (const later of [setTimeout, setImmediate, process.nextTick, queueMicrotask, (f) => fs.stat('.', f)]) await new Promise((r) => later(() => r(note())));
  for await (const _ of (async function* () { yield 1; note(); yield 2 })()) note();
  await other.run(1, async () => { await 0; note() }); await als.exit(async () => { await 0 }); note();
  return `${[...new Set(seen)]} ${seen.length} ${other.getStore()}`;
}
const all = Promise.all([als.run('a', serve, 1), als.run('b', serve, 1), als.run('c', serve, 9)]);
await null; console.log(als.getStore(), await all, als.getStore());
const bound = als.run('d', () => AsyncResource.bind(() => als.getStore())), snapshot = als.run('e', AsyncLocalStorage.snapshot);
await new Promise((r) => setTimeout(() => { als.enterWith('f'); setTimeout(() => r(console.log(als.getStore()))) }));
console.log(bound(), snapshot(() => als.getStore()), als.getStore(), Promise.resolve().constructor === Promise, new Promise(() => {}));
process.on('unhandledRejection', (e) => console.log('unhandled', e)); Promise.resolve(Promise.reject(7));
E
node a.mjs
### vm contexts keep their own globals
cat > a.js <<'E'
const vm = require('vm'); const box = { n: 1 }; vm.createContext(box); const run = (code, o) => { try { return vm.runInContext(code, box, o) } catch (e) { return e.code ?? e.name } };
run('var a = n + 1; function f() { return b } let b = 3; const { c } = { c: 4 }; d = 5; class K {}'); run('"use strict"; var e = 6');
console.log(Object.keys(box).sort().join(), run('b++; [f(), c, d, e, typeof K, typeof process, typeof setTimeout, typeof none].join()'), typeof d);
console.log(run('none'), run('this === globalThis && Function("return this")() === this && globalThis.eval("n")'), run('for (;;);', { timeout: 5 }), run('('));
console.log(vm.compileFunction('return n + x', ['x'], { parsingContext: box })(2), new vm.Script('n += 1').runInContext(box), box.n, vm.runInNewContext('x * 2', { x: 2 }));
const plain = vm.createContext(vm.constants.DONT_CONTEXTIFY); plain.z = 1; console.log(vm.runInContext('this', plain) === plain, vm.runInContext('z', plain), vm.isContext(plain));
const place = (f) => f().stack.split('\n')[1].match(/\/t\.js:\d+:\d+/)[0];
console.log(place(vm.runInThisContext("'use strict';()=>new Error()", { filename: '/t.js', columnOffset: -13, lineOffset: 2 })), place(run('(() => new Error())', '/t.js')), place(vm.compileFunction('return new Error()', [], { filename: '/t.js' })));
for (const n of [1, 2]) {
  const env = vm.createContext({ process: {} }); env.global = vm.runInContext('this', env);
  console.log(vm.runInContext('const fresh = Math.random() < 1 && ![].extra; Math.random = () => 4; Array.prototype.extra = 1; fresh', env));
}
E
node a.js
### vm modules link and run in a context
cat > a.mjs <<'E'
import vm from 'node:vm'; const context = vm.createContext({ base: 10 });
const dep = new vm.SyntheticModule(['n'], function () { this.setExport('n', 2) }, { context });
const main = new vm.SourceTextModule('import { n } from "dep"; export const sum = base + n + (await import("x")).n, at = import.meta.at', { context, initializeImportMeta: (m) => (m.at = 'here'), importModuleDynamically: () => dep });
console.log(main.status, main.dependencySpecifiers); await main.link(() => dep); console.log(main.status); await main.evaluate(); console.log(main.status, { ...main.namespace });
const bad = new vm.SourceTextModule('throw 1'); await bad.link(() => {}); await bad.evaluate().catch(() => console.log(bad.status, bad.error));
E
node --no-warnings --experimental-vm-modules a.mjs; node -p 'typeof vm.SourceTextModule'
### node:test has Node 24's snapshots, module mocks and waiting
echo 'export const n = 1; export default "real"' > dep.mjs; echo 'export { n, default } from "./dep.mjs"' > user.mjs
cat > a.test.mjs <<'E'
import { test, assert } from 'node:test'; import { createRequire } from 'node:module';
assert.register('even', function (n) { if (n % 2) throw new Error(this.name) });
test('snap `1`', (t) => { t.assert.snapshot({ a: process.env.A }); t.assert.snapshot('${x}\\'); t.assert.fileSnapshot([1], 'f/one.json'); t.assert.even(2) });
test('mocks', async (t) => {
  t.mock.module('./dep.mjs', { namedExports: { n: 2 }, defaultExport: 'fake' }); t.mock.module('node:os', { namedExports: { arch: () => 'z' } });
  t.assert.deepEqual({ ...(await import('./user.mjs')) }, { n: 2, default: 'fake' }); t.assert.equal(createRequire(import.meta.url)('os').arch(), 'z');
  const o = { p: 1 }, { mock } = t.mock.property(o, 'p', 5); t.assert.equal(o.p, 5); t.assert.equal(mock.accessCount(), 1);
});
test('restored', async (t) => t.assert.equal((await import('./dep.mjs')).n, 1));
test('waits', async (t) => { let n = 0; t.plan(2, { wait: true }); t.assert.equal(await t.waitFor(() => { if (++n < 3) throw 1; return n }, { interval: 1 }), 3); setTimeout(() => t.assert.ok(1), 5) });
test('expected', { expectFailure: true }, () => { throw 1 });
test('unawaited', (t) => { t.test('late', () => new Promise((r) => setTimeout(r, 20))) });
E
run() { node --experimental-test-module-mocks --test --test-reporter=tap "$@" | grep -E '^# (pass|fail|cancelled)' | xargs; }
run; A=1 run --test-update-snapshots; cat a.test.mjs.snapshot f/one.json; A=1 run; A=2 run
### --watch runs a script again when a file that it loaded changes
echo 'module.exports = 1' > dep.js; echo 'require("fs").appendFileSync("log", require("./dep") + "\n")' > a.js
node --watch a.js > out & until grep -qs Completed out; do sleep 0.1; done
sleep 0.3; echo 'module.exports = 2' > dep.js; until [ "$(grep -c Completed out)" = 2 ]; do sleep 0.1; done; kill $!; cat log; grep -o "Restarting.*js'" out
### a script that is started by its path gets its signals
printf '#!/usr/bin/env node\nprocess.on("SIGUSR2", (s) => { console.log(s); process.exit(4) }); console.log("up"); setInterval(() => {}, 99)' > s; chmod +x s
node -e 'const c = child_process.spawn("./s"); c.stdout.once("data", () => c.kill("SIGUSR2")).pipe(process.stdout); c.on("close", console.log)'
### a global keeps its value when a DOM library has replaced its class
node -e 'for (const name of ["Navigator", "Crypto", "SubtleCrypto", "CryptoKey"]) globalThis[name] = class { constructor() { throw new TypeError("Illegal constructor") } }
console.log(navigator.userAgent, typeof globalThis.crypto.subtle.digest)'
