### fs errors
mkdir -p d/e; echo x > f; node -e '
const calls = [() => fs.readFileSync("d"), () => fs.readdirSync("f"), () => fs.mkdirSync("d"), () => fs.mkdirSync("a/b"), () => fs.mkdirSync("f/g", { recursive: true }),
  () => fs.rmdirSync("d"), () => fs.rmSync("d"), () => fs.unlinkSync("none"), () => fs.renameSync("none", "b"), () => fs.renameSync("d", "d/e/f"), () => fs.statSync("f/x"),
  () => fs.writeFileSync("f", "", { flag: "wx" }), () => fs.writeFileSync("no/f", ""), () => fs.writeFileSync("f", 5), () => fs.readFileSync(), () => fs.closeSync(99),
  () => fs.copyFileSync("f", "f2", 1) ?? fs.copyFileSync("f", "f2", 1), () => fs.accessSync("f", fs.constants.X_OK), () => fs.readlinkSync("f"), () => fs.symlinkSync("l", "l") ?? fs.statSync("l")];
for (const call of calls) try { call(); console.log("ok") } catch (e) { console.log(e.code, e.errno, e.syscall, e.path, "|", e.message) }'
### fs calls
node -e '
console.log(fs.mkdirSync("a/b/c", { recursive: true }), fs.mkdirSync("a/b/", { recursive: true })); fs.writeFileSync("a/b/f", "68c3a9", "hex"); fs.symlinkSync("b", "a/l");
console.log(fs.readFileSync("a/l/f", "utf8"), fs.realpathSync("a/l/../l/f"), fs.lstatSync("a/l").isSymbolicLink(), fs.existsSync("a/x"), fs.statSync("x", { throwIfNoEntry: false }));
fs.unlinkSync("a/l"); console.log(fs.readdirSync("a", { recursive: true }).sort(), fs.readdirSync("a/b", { withFileTypes: true }).map((d) => [d.name, d.isFile(), d.parentPath]));
const fd = fs.openSync("n", "w+"); fs.writeSync(fd, "hello"); fs.writeSync(fd, Buffer.from("XYZ"), 1, 1, 0); fs.renameSync("n", "m"); fs.writeSync(fd, "!"); fs.ftruncateSync(fd, 8);
const b = Buffer.alloc(4); console.log(fs.readSync(fd, b, 1, 3, 0), b, fs.fstatSync(fd).size, fs.readFileSync("m")); fs.closeSync(fd);
fs.chmodSync("m", "755"); fs.utimesSync("m", 1, 2); const s = fs.statSync(new URL("file://" + process.cwd() + "/m")); console.log(s.mode.toString(8), s.mtime, s instanceof fs.Stats);
fs.cpSync("a", "z/a", { recursive: true }); fs.rmSync("a", { recursive: true }); fs.rmSync("a", { force: true }); fs.readFileSync("m").fill(0); console.log(fs.readFileSync("m")[0], fs.mkdtempSync("t-").length);
fs.stat("none", (e, v) => console.log(e.code, v))'; find z | sort
### fs promises and streams
cat > m.mjs <<'E'
import fs, { promises as p } from 'node:fs'; import { pipeline } from 'node:stream/promises'; import { Readable, Transform } from 'node:stream'; import { text } from 'node:stream/consumers';
const h = await p.open('f', 'a+'); await h.write('one\n'); await h.appendFile('two\n'); console.log((await h.stat()).size, (await h.read(Buffer.alloc(3), 0, 3, 4)).buffer); await h.close();
for await (const line of (await p.open('f')).readLines()) console.log(line);
await p.writeFile('g', Readable.from(['a', 'b'])); for await (const d of await p.opendir('.')) if (d.name === 'g') console.log(await p.readFile(d.name, 'utf8'));
await pipeline(Readable.from(Array(300).fill('x'.repeat(1000))), new Transform({ transform: (c, _, done) => done(null, c) }), fs.createWriteStream('big'));
console.log((await text(fs.createReadStream('big'))).length, await text(fs.createReadStream('f', { start: 1, end: 4 })), await Readable.from([1, 2]).map((n) => n * 2).toArray());
await text(fs.createReadStream('none')).catch((e) => console.log(e.code)); await p.access('none').catch((e) => console.log(e.message));
console.log(await new Response(Readable.toWeb(fs.createReadStream('g'))).text(), await text(Readable.fromWeb(new Blob(['web']).stream())));
await pipeline(fs.createReadStream('f'), process.stdout);
E
node m.mjs
### path, url and querystring
node -e '
console.log(path.relative("a/b", "a/c"), path.parse("/a/b.c.d"), path.format({ name: "a", ext: "js" }), path.join("a", "..", "..", "b/"), path.posix === path, path.win32.isAbsolute("C:\\a"));
console.log(url.pathToFileURL("a b#%.js").href, url.fileURLToPath("file:///a%20b"), url.parse("http://u:p@h:1/p?a=1&a=2#x", true).query, url.resolve("/a/b", "c"), url.format({ protocol: "http", host: "h", query: { a: 1 } }));
console.log(querystring.parse("a=%C3%A9&b"), querystring.stringify({ a: [1, 2], b: "x y" }), os.EOL, os.tmpdir(), os.platform())'
### buffer and string_decoder
node -e '
const b = Buffer.from("héllo?>>"); console.log(b.toString("base64url"), Buffer.from(b.toString("base64url"), "base64url").equals(b), b.toString("utf8", 1, 3), b.subarray(1, 3), b.indexOf("l"), JSON.stringify(b.slice(0, 1)), b.constructor.name);
console.log(Buffer.concat([b, new Uint8Array(1)]).length, Buffer.byteLength("€"), Buffer.alloc(8, 1).readBigUInt64BE(), Buffer.from([255]).toString(), Buffer.from("\ufeffa").toString().length, Buffer.from("a", "utf16le"), b instanceof Uint8Array);
const d = new string_decoder.StringDecoder(); console.log([d.write(b.subarray(0, 2)), d.end(b.subarray(2, 3))]); try { Buffer.from(1) } catch (e) { console.log(e.code, e.message) }'
### events and util
cat > m.js <<'E'
const EventEmitter = require('events'), util = require('util');
function Old() { EventEmitter.call(this) } util.inherits(Old, EventEmitter);
const e = new Old(); e.once('a', console.log).prependListener('a', () => console.log('first')); console.log(e.emit('a', 1), e.listenerCount('a'), e.eventNames());
try { e.emit('error', new Error('loud')) } catch (x) { console.log(x.message) }
console.log(util.isDeepStrictEqual([new Set([{}])], [new Set([{}])]), util.types.isDate(new Date()), util.types.isAsyncFunction(async () => {}), util.types.isMap({}), util.inspect({ [util.inspect.custom]: () => 'mine' }), util.stripVTControlCharacters('\x1b[1mb'));
const options = { n: { type: 'string', short: 'n', multiple: true }, v: { type: 'boolean', short: 'v' }, d: { type: 'string', default: 'x' } };
console.log(util.parseArgs({ args: ['-vn1', '--n=2', 'p', '--', '-q'], options, allowPositionals: true, tokens: true }));
for (const args of [['--x'], ['-n'], ['p'], ['--v=1']]) try { util.parseArgs({ args, options }) } catch (x) { console.log(x.code, x.message) }
(async () => {
  console.log(await util.promisify((a, done) => done(null, a))(1), await util.promisify(setTimeout)(1, 2));
  setImmediate(() => { e.emit('n', 1); e.emit('n', 2) }); for await (const [n] of EventEmitter.on(e, 'n')) { console.log(n); if (n === 2) break }
  new EventEmitter({ captureRejections: true }).on('x', async () => { throw 4 }).on('error', (n) => util.callbackify(async () => n)(console.log)).emit('x');
})();
E
node m.js
### assert agrees with Node on what is equal
node -e '
const cycle = () => { const a = {}; a.a = a; return a }; class A {}; const s = Symbol();
const pairs = [[1, "1"], [NaN, NaN], [0, -0], [null, undefined], [[1], ["1"]], [[, 1], [undefined, 1]], [{}, new A()], [{}, []], [{ a: undefined }, {}], [new Date(1), new Date(2)], [/a/g, /a/], [cycle(), cycle()],
  [new Set([{ a: 1 }, { a: 2 }]), new Set([{ a: 2 }, { a: 1 }])], [new Set([1]), new Set(["1"])], [new Map([[{}, 1]]), new Map([[{}, 2]])], [new Error("a"), new Error("b")], [new Error("a"), new Error("a")],
  [Buffer.from("a"), new Uint8Array([97])], [new Float64Array([0]), new Float64Array([-0])], [Object(1), Object(2)], [{ [s]: 1 }, { [s]: 2 }], [Object.create(null), {}], [() => {}, () => {}], [new ArrayBuffer(1), new ArrayBuffer(2)], [Object(1), 1]];
const holds = (f, p) => { try { f(...p); return "=" } catch { return "x" } };
for (const f of ["equal", "strictEqual", "deepEqual", "deepStrictEqual"]) console.log(pairs.map((p) => holds(assert[f], p)).join(""))'
### assert's messages
cat > m.js <<'E'
const assert = require('assert'); const boom = () => { throw Object.assign(new TypeError('boom'), { code: 'C' }) };
const checks = [() => assert.strictEqual(1650, 1350), () => assert.strictEqual('hello world', 'hello there'), () => assert.equal(1, 2), () => assert.notStrictEqual(1, 1), () => assert.strictEqual({}, {}),
  () => assert.deepStrictEqual({ a: 1, b: 2 }, { a: 1, b: 3 }), () => assert.deepEqual([1], [2]), () => assert.ok(1 > f(2)), () => assert(false, 'mine'), () => assert.fail(), () => assert.match('a', /b/), () => assert.ifError(new Error('e')),
  () => assert.throws(() => {}, TypeError), () => assert.throws(boom, RangeError), () => assert.throws(boom, /other/), () => assert.throws(boom, { code: 'D', message: /boo/ }), () => assert.throws(boom, () => false),
  () => assert.throws(boom, { name: 'TypeError', code: 'C' }), () => assert.doesNotThrow(boom), () => assert.rejects(async () => {}), () => assert.doesNotReject(async () => boom()), () => assert.strict.equal(1, '1')];
const f = (x) => x;
(async () => { for (const check of checks) try { await check(); console.log('passed') } catch (e) { console.log(e.name, e.code, e.operator, e.generatedMessage, e.message) } })();
E
node m.js
### crypto
node -e '
const c = require("crypto"); for (const h of ["md5", "sha1", "SHA256", "sha512", "sha3-256"]) console.log(c.createHash(h).update("a").update(Buffer.from("é")).digest("base64"));
console.log(c.createHmac("sha256", c.createSecretKey("k")).update("m").digest("hex"), c.pbkdf2Sync("p", "s", 2, 8, "sha1"), c.scryptSync("p", "s", 8, { N: 16 }), c.timingSafeEqual(Buffer.from("a"), Buffer.from("b")));
console.log(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab]/.test(crypto.randomUUID()), c.randomBytes(70000).length, c.randomInt(5, 6));
globalThis.crypto.subtle.digest("SHA-1", new Uint8Array(1)).then((d) => console.log(Buffer.from(d).toString("hex")))'
### zlib
seq 5000 > n; node -e '
const data = fs.readFileSync("n"); for (const [a, b] of [["gzip", "unzip"], ["deflate", "inflate"], ["deflateRaw", "inflateRaw"]]) console.log(zlib[b + "Sync"](zlib[a + "Sync"](data, { level: 9 })).equals(data));
const z = zlib.gzipSync(data); for (const bad of [Buffer.from("plain text"), z.subarray(0, 50), Buffer.concat([z.subarray(0, -8), Buffer.alloc(8)])]) try { zlib.gunzipSync(bad) } catch (e) { console.log(e.code, e.message) }
console.log(zlib.gunzipSync(Buffer.concat([z, z])).length, zlib.gunzipSync(zlib.gzipSync("")).length);
stream.pipeline(fs.createReadStream("n", { highWaterMark: 999 }), zlib.createGzip(), fs.createWriteStream("n.gz"), () => fs.createReadStream("n.gz", { highWaterMark: 99 }).pipe(zlib.createGunzip()).pipe(fs.createWriteStream("back")))'
cmp n back && gzip -dc n.gz | tail -1
### vm and AsyncLocalStorage
node -e '
const box = { a: 1 }; console.log(vm.runInNewContext("var b = a + 1; c = typeof process; function f() {}; [Math.max(a, b)].join()", box), box.b, box.c, typeof box.f, typeof b, new vm.Script("1 + 1").runInThisContext());
const store = new async_hooks.AsyncLocalStorage(); store.run(1, async () => { await 0; console.log(store.getStore()) })'
### http, with its client and with fetch
cat > m.mjs <<'E'
import http from 'node:http'; import { once } from 'node:events'; import { text } from 'node:stream/consumers';
const server = http.createServer(async (req, res) => {
  if (req.url === '/old') return res.writeHead(302, { Location: '/new' }).end();
  if (req.url === '/none') return res.writeHead(204).end();
  if (req.url === '/cut') return req.socket.destroy();
  res.setHeader('Set-Cookie', ['a=1', 'b=2']);
  if (req.url === '/parts') { res.write('é'); return setTimeout(() => res.end('!'), 5) }
  res.end(JSON.stringify([req.method, req.url, req.headers['content-type'], req.headers.cookie, await text(req)]));
}).listen(0);
const base = `http://localhost:${server.address().port}`; await once(server, 'listening');
const posted = await fetch(`${base}/a?b`, { method: 'POST', body: new URLSearchParams({ x: 1 }), headers: { cookie: 'c=3' } });
console.log(posted.status, posted.statusText, posted.headers.getSetCookie(), await posted.json());
const moved = await fetch(`${base}/old`); console.log(moved.redirected, await moved.text(), (await fetch(`${base}/none`)).status, await (await fetch(base, { method: 'HEAD' })).text());
const [res] = await once(http.get(`${base}/parts`), 'response'); console.log(res.headers['transfer-encoding'], res.headers['set-cookie'], await text(res), res.complete);
const put = http.request(base, { method: 'PUT' }); put.write('a'); put.end('b'); console.log(await text((await once(put, 'response'))[0]));
console.log((await once(http.get(`${base}/cut`), 'error'))[0].message, (await once(http.createServer().listen(server.address().port), 'error'))[0].code);
server.close(); await once(server, 'close'); await fetch(base).catch((e) => console.log(e.message, e.cause.code));
E
node m.mjs
### net
node -e '
const server = net.createServer((s) => s.on("data", (d) => s.write(String(d).toUpperCase())).on("end", () => console.log("server end"))).listen(() => {
  const c = net.connect(server.address().port, () => c.write("hi")).on("data", (d) => { console.log(String(d)); c.end() }).on("close", () => server.close(() => console.log("closed", net.isIP("::1"), net.isIP("1.2.3"))));
})'
