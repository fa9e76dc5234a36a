### CommonJS: cycles, the cache, JSON, folders and require.main
mkdir -p lib/dir; echo '{"n":1}' > data.json; echo 'module.exports = "index"' > lib/dir/index.js
echo 'exports.early = 1; console.log(require("./b").saw); exports.late = 2' > a.js
echo 'exports.saw = Object.keys(require("./a")); console.log(require.main === module, module.parent.id.endsWith("a.js"))' > b.js
cat > main.js <<'E'
#!/usr/bin/env node
console.log(require('./a'), require('./data'), require('./lib/dir'), require.resolve('./lib/dir/'), this === exports);
delete require.cache[require.resolve('./data.json')];
console.log(module.id, module.children.length, __dirname, module.paths[0]);
try { require('./none') } catch (e) { console.log(e.code, e.message) }
try { require('node:none') } catch (e) { console.log(e.code) }
return;
E
node main
### ES modules: live bindings, re-exports and namespaces
cat > a.mjs <<'E'
export let n = 0; export function up() { n++ }
export const { x, y: [z] } = { x: 1, y: [2] };
export default function () {}
export class K {}
const hidden = 3; export { hidden as 'a b' };
E
echo "export * from './a.mjs'; export * as all from './a.mjs'; export { default as f } from './a.mjs'; export default class {}" > b.mjs
cat > main.mjs <<'E'
import C, { n, up, all, f, 'a b' as ab } from './b.mjs'
import * as b from './b.mjs'
up(); up()
console.log(n, all.n, b.n, f.name, C.name, ab, Object.keys(b), String(b[Symbol.toStringTag]), this)
try { n = 1 } catch (e) { console.log(e.message) }
try { b.x = 1 } catch (e) { console.log(e.name) }
console.log(import.meta.url, import.meta.dirname, import.meta.resolve('./a.mjs'), typeof require)
E
node main.mjs; echo 'export const a = 1; export default 2' > c.mjs; node -e "import('./c.mjs').then(console.log)"
### ES module cycles hoist functions, and keep the dead zone
cat > a.mjs <<'E'
import { b } from './b.mjs';
export function hoisted() { return 'hoisted' }
export const late = 'late';
console.log(b());
E
cat > b.mjs <<'E'
import { hoisted, late } from './a.mjs';
console.log(hoisted());
try { late } catch (e) { console.log(e.message) }
export const b = () => late;
E
node a.mjs
### top-level await keeps the order of modules
echo "console.log('slow start'); await new Promise((r) => setTimeout(r, 5)); console.log('slow end'); export const v = 1" > slow.mjs
echo "console.log('fast')" > fast.mjs
echo "import { v } from './slow.mjs'; import './fast.mjs'; for await (const x of [v]) console.log(x)" > main.mjs
node main.mjs; node --input-type=module -e 'await new Promise(() => {})'; echo $?
node -e "try { require('./slow.mjs') } catch (e) { console.log(e.code) }"
### ES modules and CommonJS import each other
echo 'exports.a = 1; Object.defineProperty(exports, "b", { value: 2 })' > c.cjs; echo 'module.exports = require("./c.cjs")' > d.cjs
echo 'module.exports = Object.assign({}, { hidden: 1 })' > e.cjs; echo '{"j":true}' > j.json
echo "import c, { a } from './d.cjs'; import j from './j.json' with { type: 'json' }; console.log(c, a, j); export default 5; export const k = 6" > m.mjs
node m.mjs 2>/dev/null; node -e "const m = require('./m.mjs'); console.log(m.default, m.k, m.__esModule)" 2>/dev/null
node --input-type=module -e "import { hidden } from './e.cjs'" 2>&1 | grep SyntaxError
echo "import { sep } from 'path'; console.log(sep)" > detected.js; node detected.js 2>/dev/null
### import errors have Node's codes
mkdir dir; echo '{}' > j.json; echo > t.txt; echo > f.js
for s in ./none.js ./f ./dir none ./j.json ./t.txt '#x' https://example.invalid/a.js node:none; do
  node -e "import('$s').catch((e) => console.log(e.code))"
done
node -e "import('data:text/javascript,export default 7').then((m) => console.log(m.default))"
### exports and imports maps
mkdir -p node_modules/@s/p/lib node_modules/old/lib; cd node_modules/@s/p
echo '{"name":"@s/p","exports":{".":{"custom":"./lib/x.js","import":"./lib/m.mjs","require":"./lib/c.js"},"./f/*":"./lib/*.js","./f/no":null}}' > package.json
echo 'export default "esm"' > lib/m.mjs; for n in c x no; do echo "module.exports = '$n'" > lib/$n.js; done; cd ../../..
echo '{"main":"lib/entry"}' > node_modules/old/package.json; echo 'module.exports = "old"' > node_modules/old/lib/entry.js
echo '{"name":"me","exports":"./self.js","imports":{"#dep":{"node":"old"},"#f/*":"./*.js"}}' > package.json; echo 'module.exports = "self"' > self.js
cat > main.js <<'E'
for (const s of ['@s/p', '@s/p/f/x', '@s/p/f/no', '@s/p/lib/c.js', 'old', 'me', '#dep', '#f/self']) {
  try { console.log(s, require(s)) } catch (e) { console.log(s, e.code) }
}
Promise.all([import('@s/p'), import('old')]).then((all) => console.log(all.map((m) => m.default)));
E
node main.js; node -C custom -p "require('@s/p')"
### a symlinked package is loaded from where it really is
mkdir -p packages/p node_modules; echo 'module.exports = __dirname' > packages/p/index.js; ln -s ../packages/p node_modules/p
node -p "require('p')"
### stack traces name the file, line and column
mkdir 'my dir'; echo 'class A { m() { throw new RangeError("here") } }; exports.f = () => new A().m()' > 'my dir/a.js'
printf 'import { f } from "./my dir/a.js";\nasync function outer() {\n  await 1;\n  f();\n}\nawait outer();\n' > m.mjs
node m.mjs 2>&1 | grep -E '^(RangeError|    at )'
echo 'Error.prepareStackTrace = (_, s) => s; const [s] = new Error().stack; console.log(s.getFileName(), s.getLineNumber(), s.getColumnNumber())' > s.js; node s.js
### a syntax error shows its line
printf 'const a = 1;\nconst b = ;\n' > bad.js; cp bad.js bad.mjs; echo 'export {}' >> bad.mjs
node bad.js 2>&1 | head -5; node --check bad.mjs 2>&1 | grep -c ':2$'; node -c bad.js 2>/dev/null; echo $?
echo "require('fs')" > r.mjs; node r.mjs 2>&1 | grep ^Reference
### a byte order mark and CRLF change nothing
printf '\xef\xbb\xbf#!/usr/bin/env node\r\nimport j from "./j.cjs"\r\nconsole.log(j)\r\n' | tail -c +4 > m.mjs
printf '\xef\xbb\xbfmodule.exports = require("./j.json")\r\n' > j.cjs; printf '\xef\xbb\xbf{"a":1}\r\n' > j.json
printf '\xef\xbb\xbf{"type":"commonjs"}' > package.json; node m.mjs
### preloads and require hooks
echo 'require.extensions[".up"] = (m, f) => m._compile(require("fs").readFileSync(f, "utf8").toLowerCase(), f)' > hook.js
echo 'MODULE.EXPORTS = 42' > n.up; echo 'globalThis.pre = await 1' > pre.mjs; echo 'console.log(require("./n"), pre)' > main.js
node -r ./hook.js --import ./pre.mjs main.js; NODE_OPTIONS='--require ./hook.js' node -p 'require("./n")'
### one program's globals never reach the next
node -e 'globalThis.leak = 1; Array.prototype.map = null; require("fs").readFileSync = null; require("events").prototype.on = null; Buffer.from = null; util.inspect.defaultOptions.depth = 0'
node -p '[typeof leak, [1].map(String), typeof fs.readFileSync, typeof events.prototype.on, Buffer.from("a")]'
node -e 'Object.freeze(Object.prototype); Object.defineProperty(globalThis, "stuck", { value: 1 })'
node -p '[Object.isFrozen(Object.prototype), typeof stuck, typeof self, typeof window, typeof navigator, typeof postMessage]'
echo 'module.exports = 1' > v.js; node -p 'require("./v")'; echo 'module.exports = 2' > v.js; node -p 'require("./v")'
