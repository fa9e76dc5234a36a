### v8 writes and reads its own format
node -e '
const loop = { name: "é€", 7: [1, , -2.5], big: -(2n ** 70n), when: new Date(5), re: /a/gv, map: new Map([[1, new Set([null])]]), bytes: Buffer.from("hi"), floats: new Float32Array([1]), boxed: Object("s") }; loop.self = loop;
const bytes = v8.serialize(loop); console.log(bytes.toString("hex")); console.log(util.isDeepStrictEqual(v8.deserialize(bytes), loop));
const error = v8.deserialize(v8.serialize(new RangeError("far", { cause: [1] }))); console.log(error instanceof RangeError, error.message, error.cause);
for (const bad of [() => v8.serialize({ f() {} }), () => v8.deserialize(Buffer.from("no")), () => v8.deserialize(bytes.subarray(0, 20))]) try { bad() } catch (e) { console.log(e.message) }
console.log(v8.getHeapStatistics().heap_size_limit > 1e9)'
### tracing channels
node -e '
const dc = require("diagnostics_channel"), seen = [], tracing = dc.tracingChannel("t"), store = new async_hooks.AsyncLocalStorage();
console.log(tracing.hasSubscribers, tracing.traceSync((a) => a + 1, {}, null, 1));
for (const phase of ["start", "end", "asyncStart", "asyncEnd", "error"]) dc.subscribe(`tracing:t:${phase}`, (context) => seen.push(phase + (context.result ?? "")));
tracing.start.bindStore(store, (context) => context.id); console.log(tracing.traceSync(() => store.getStore(), { id: 4 }));
tracing.tracePromise(async () => { throw 1 }).catch(() => tracing.traceCallback(setImmediate, 0, {}, null, () => setImmediate(() => console.log(seen.join())), null, 9))'
### histograms and emitters with an async resource
node -e '
const h = perf_hooks.createHistogram(); console.log(h.min, h.mean); for (const n of [1, 2, 3, 10, 400]) h.record(n); console.log(h.count, h.min, h.maxBigInt, h.mean, h.stddev.toFixed(3), h.percentile(50), h.percentile(99));
const delay = perf_hooks.monitorEventLoopDelay(); console.log(delay.enable(), delay.enable());
class Pool extends events.EventEmitterAsyncResource {} const pool = new Pool(), hear = (n) => console.log(n, pool instanceof events, pool.asyncResource.eventEmitter === pool);
pool.on("a", hear).on("a", () => {}).emit("a", pool.listenerCount("a", hear))'
### Windows paths and globs
node -e '
const w = path.win32; for (const p of ["C:\\a\\..\\b/c.txt", "c:x", "\\\\host\\share\\d\\", "/a/b", "a\\", "C:\\", ""]) console.log(w.normalize(p), w.dirname(p), w.basename(p), w.extname(p), w.isAbsolute(p), w.format(w.parse(p)), w.resolve("D:\\d", "C:\\e", p));
console.log(w.join("a", "", "..\\b", "c/"), w.join("/", "a"), w.relative("C:\\a\\B", "c:\\A\\c\\d"), w.relative("C:\\a", "D:\\b"), w.toNamespacedPath("C:\\a"));
console.log(["src/a.ts", "src/x/y.js", "src/.h.ts", "lib/a.ts"].map((p) => path.matchesGlob(p, "src/**/*.{ts,js}")))'
### colours follow the stream and the environment
cat > c.js <<'X'
const { styleText, getCallSites, MIMEType } = require('util'), { prototype: tty } = require('tty').WriteStream;
console.log(JSON.stringify([styleText(['bold', 'red'], `a${styleText('blue', 'b')}c`), styleText('red', 'x', { validateStream: false })]), tty.hasColors(), tty.hasColors(256), tty.getColorDepth({ FORCE_COLOR: '3' }));
(function here() { const [{ functionName, scriptName, lineNumber }] = getCallSites(); console.log(functionName, scriptName, String(lineNumber)) })();
console.log(String(new MIMEType('Text/HTML; Charset="utf-8"; a="b c"')));
X
node c.js; FORCE_COLOR=1 node c.js
### readline takes keys and edits a line
node -e '
const input = new stream.PassThrough(), keys = new stream.PassThrough(), rl = readline.createInterface({ input, terminal: true });
readline.emitKeypressEvents(keys); keys.on("keypress", (text, k) => console.log(JSON.stringify(text), k.name, k.ctrl, k.meta, k.shift, k.code)); keys.write("aB1é\r\x03\x7f\x1b[A\x1b[1;5C\x1b[3~\x1bf\x1b[Z ");
rl.on("line", (line) => console.log("line", line)).on("SIGINT", () => console.log("interrupted", rl.line, rl.cursor)).on("close", () => console.log(rl.history));
setImmediate(() => input.write("helo\x1b[Dl\r\none two\x17three\x01>\r\x1b[A\x1b[A!\x03\x15\x04"))'
### a pair of streams, and the slices of a buffer
node -e '
const [a, b] = stream.duplexPair(); b.on("data", (d) => b.end(d.latin1Slice(1, 3))); a.on("data", (d) => console.log(d, Buffer.copyBytesFrom(new Uint16Array([1, 2]), 1), stream.getDefaultHighWaterMark())).end("abcd")'
### Zstandard is read
node -e 'const bytes = Buffer.from("28b52ffd203665000030616761696e200100252a45", "hex"); console.log(String(zlib.zstdDecompressSync(bytes))); stream.Readable.from([bytes.subarray(0, 7), bytes.subarray(7)]).pipe(zlib.createZstdDecompress.bind(zlib)()).pipe(process.stdout)'
### Brotli, and streams that flush
node -e '
const text = "some words ".repeat(30000), packed = zlib.brotliCompressSync(text, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 4 } });
console.log(packed.length < 200, String(zlib.brotliDecompressSync(packed)) === text, String(zlib.brotliDecompressSync(Buffer.from("8b0280666f6f62617203", "hex"))), zlib.brotliDecompressSync(zlib.brotliCompressSync("")).length, zlib.crc32("b", zlib.crc32("a")));
for (const bad of [packed.subarray(0, 9), Buffer.from("not brotli")]) try { zlib.brotliDecompressSync(bad) } catch (e) { console.log(e.message) }
const gzip = zlib.Gzip(), noise = require("crypto").randomBytes(200000); gzip.pipe(zlib.createGunzip()).once("data", async (d) => { console.log(String(d));
  console.log(Buffer.concat(await stream.Readable.from([noise, noise]).pipe(zlib.createBrotliCompress()).pipe(zlib.createBrotliDecompress()).toArray()).equals(Buffer.concat([noise, noise]))) }); gzip.write("early"); gzip.flush()'
### partial equality, a web stream from a generator, and an idle loop
node -e '
const holds = (a, b) => { try { assert.partialDeepStrictEqual(a, b); return true } catch { return false } };
console.log(holds({ a: [1, { b: 2, c: 3 }, 4], d: 5 }, { a: [{ b: 2 }, 4] }), holds([1, 2], [2, 1]), holds(new Set([1, 2]), new Set([2])), holds({ a: 1 }, { a: "1" }), holds({}, { a: undefined }), holds(new Date(1), new Date(2)));
new Response(ReadableStream.from((async function* () { yield Buffer.from("web") })())).text().then(console.log);
setTimeout(() => { const { idle, utilization } = perf_hooks.performance.eventLoopUtilization(); console.log(idle >= 0, utilization > 0 && utilization <= 1) }, 20)'
### a package of type module has a file with no extension for require
mkdir p; echo '{ "type": "module" }' > p/package.json; echo 'module.exports = typeof require' > p/plain; node -p 'require("./p/plain")'
### fs.glob
mkdir -p src/deep .hid; touch a.js src/b.ts src/deep/c.js .hid/d.js; node -e '
for (const args of [["**/*.js"], [["src/*", "a.js"]], ["*.{js,ts}", { cwd: "src" }], ["**/*.{js,ts}", { exclude: ["src/deep/**"] }], ["src/**"], ["*/"], ["none/*"]]) console.log(fs.globSync(...args).sort().join());
Array.fromAsync(fs.promises.glob("src/*.ts", { withFileTypes: true })).then(([entry]) => console.log(entry.name, entry.isFile()))'
