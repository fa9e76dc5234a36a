### TAP for passing, failing, skipped and nested tests
cat > a.test.mjs <<'E'
import { test, describe, it } from 'node:test';
import assert from 'node:assert/strict';
test('ok #1', (t) => { t.diagnostic('note') });
test('bad', () => { assert.deepEqual({ a: 1 }, { a: 2 }) });
describe('suite', () => {
  it.skip('y', () => {});
  it.todo('z');
  it('w', { skip: 'why' });
  describe('inner', () => { it('throws', () => { throw new TypeError('no\nmore') }) });
});
test('parent', async (t) => {
  await t.test('child', () => {});
  await t.test('late', () => new Promise((r) => setTimeout(r, 50)));
});
test('todo that fails', { todo: true }, () => { throw 'text' });
test('slow', { timeout: 5 }, () => new Promise((r) => setTimeout(r, 50)));
test('callback', (t, done) => { setImmediate(done, null) });
E
node --test
### the spec reporter
cat > a.test.js <<'E'
const { test, describe, it } = require('node:test');
const assert = require('node:assert');
describe('cart', () => {
  it('adds', () => {});
  it('discounts', () => { assert.strictEqual(1650, 1350) });
  it.skip('later');
});
test('alone', (t) => t.todo('soon'));
E
node --test --test-reporter=spec; node --test --test-reporter=dot | head -1
node --test --test-reporter=junit --test-reporter-destination=r.xml; grep -c '<testcase' r.xml
### hooks run in Node's order
cat > a.test.mjs <<'E'
import { test, describe, it, before, after, beforeEach, afterEach } from 'node:test';
const log = []; const note = (text) => (t) => { log.push(`${text} ${t.name}`) };
before(async () => { await new Promise((r) => setTimeout(r, 5)); log.push('file before') });
after(() => console.log(log.join('\n')));
beforeEach(note('file beforeEach')); afterEach(note('file afterEach'));
describe('outer', async () => {
  before(note('before')); after(note('after')); beforeEach(note('beforeEach')); afterEach(note('afterEach'));
  it('one', note('run'));
  await null;
  describe('inner', () => { beforeEach(note('inner beforeEach')); it('two', note('run')); it.skip('skipped') });
});
test('three', async (t) => {
  t.after(note('t.after')); t.beforeEach(note('t.beforeEach'));
  await t.test('four', (t) => { log.push(t.fullName) });
  await test('five', note('run'));
});
E
node --test | grep '^# [a-z]'
### a failing hook fails what it guards
cat > a.test.js <<'E'
const { describe, it, before, after, beforeEach, afterEach } = require('node:test');
const boom = () => { throw new Error('hook') };
describe('before', () => { before(boom); after(() => console.log('cleaned')); it('a', () => console.log('no')) });
describe('beforeEach', () => { beforeEach(boom); it('b', () => console.log('no')) });
describe('afterEach', () => { afterEach(boom); it('c', () => {}) });
describe('after', () => { after(boom); it('d', () => {}) });
describe('body', () => { it('e', () => {}); boom() });
E
echo "const { test, before } = require('node:test'); before(() => { throw new Error('x') }); test('f', () => {})" > b.test.js
for f in a b; do node --test $f.test.js > out; echo $?; grep -E '^ *(ok|not ok|failureType)|^# (pass|fail|canc)' out; grep -c '^# \(cleaned\|no\)$' out; done
### only and name patterns
cat > a.test.js <<'E'
const { test, describe, it } = require('node:test');
test('alpha', async (t) => { await t.test('sub') });
test('beta', { only: true }, async (t) => { await t.test('runs'); t.runOnly(true); await t.test('not'); await t.test('yes', { only: true }) });
describe('gamma', () => { it('delta'); it.only('epsilon') });
describe.only('zeta', () => { it('eta'); it.only('theta') });
E
for flag in --test-only --test-name-pattern=alpha --test-name-pattern=/DELTA/i --test-name-pattern=gamma --test-timeout=9000; do
  echo $flag; node --test $flag | grep -E "^ *(ok|not ok|# 'only)"
done
### which files run
mkdir -p test/deep src node_modules/p/test other
for f in test/a.js test/deep/b.mjs src/c.test.js src/d-test.cjs src/e_test.js src/test-f.js test.js src/g.js src/h.spec.js node_modules/p/test/i.js test/j.json other/k.js; do echo > $f; done
for paths in '' src test/deep 'src/g.js other'; do echo "[$paths]"; node --test $paths | grep ^ok; done; node --test none 2>&1; echo $?
node --test --test-shard=2/3 | grep ^ok; cd other; node --test | grep '^# tests'
### a file that crashes, exits or never settles fails
echo 'throw new Error("boom")' > a.test.js
echo 'require("node:test")("t", () => {}); process.exitCode = 3' > b.test.js
printf 'const test = require("node:test");\ntest("never", () => new Promise(() => {}));\ntest("next");\n' > c.test.js
printf 'const test = require("node:test");\ntest("stray", (t, done) => { setTimeout(() => { throw new Error("x") }) });\ntest("next");\n' > d.test.js
printf 'const test = require("node:test");\ntest("late", () => { setTimeout(() => { throw new Error("x") }, 30) });\n' > e.test.js
printf 'require("node:test")("t", (t) => { t.plan(2); t.assert.ok(1) })' > f.test.js
echo 'for (;;);' > g.test.js
for f in a b c d e f; do node --test $f.test.js > out; echo $?; grep -E '^ *(ok|not ok|failureType|error|exitCode)|^# Error' out | sed 's/ok [0-9]/ok/'; done
node --test --test-timeout=200 g.test.js | grep -E '^ *(not ok|failureType|error)'
### an after hook can close what keeps the file alive
cat > a.test.js <<'E'
const { test, before, after, describe, it } = require('node:test'); let timer; const order = [];
before(() => { timer = setInterval(() => {}, 100) }); after(() => { clearInterval(timer); console.log(order.join()) });
describe('together', { concurrency: true }, () => {
  it('slow', async () => { await new Promise((r) => setTimeout(r, 30)); order.push('slow') });
  it('fast', () => { order.push('fast') });
});
E
node --test > out; grep -E '^ *(ok|not ok)' out; grep fast,slow out
### mocks
cat > a.test.js <<'E'
const { test, mock } = require('node:test'); const log = []; const o = { m(x) { return x + 1 }, get g() { return 1 } };
test('functions', (t) => {
  const f = t.mock.fn((a, b) => a + b, () => 0, { times: 1 }); f.mock.mockImplementationOnce(() => 'once', 2);
  log.push(f(1, 2), f(1, 2), f(), f.mock.callCount(), f.length, f.mock.calls[1].result);
  t.mock.method(o, 'm', () => 'mocked'); t.mock.getter(o, 'g', () => 2); log.push(o.m(1), o.g, o.m.mock.calls[0].this === o, o.m.mock.calls[0].arguments);
  const K = t.mock.fn(class { x = 1 }); log.push(new K().x, typeof K.mock.calls[0].target);
  const bad = mock.fn(() => { throw new Error('e') }); try { bad() } catch {} log.push(bad.mock.calls[0].error.message); bad.mock.resetCalls(); log.push(bad.mock.calls.length);
});
test('timers', async (t) => {
  log.push(o.m(1), o.g); t.mock.timers.enable({ now: 1000 });
  setTimeout(() => log.push('timeout'), 100); const i = setInterval(() => log.push('interval'), 40); t.mock.timers.tick(99); log.push(Date.now());
  clearInterval(i); t.mock.timers.runAll(); log.push(new Date().getTime());
  const slept = require('node:timers/promises').setTimeout(5000, 'woke'); t.mock.timers.tick(5000); log.push(await slept);
});
test('restored', () => console.log(JSON.stringify(log), Date.now() > 1e12));
E
node --test | grep -E '^# (\[|pass|fail)'
### files may run at once, and still report in order
echo 'require("node:test")("waits for b", async () => { while (!require("fs").existsSync("b-ran")) await new Promise((r) => setTimeout(r, 5)) })' > a.test.js
echo 'require("node:test")("b", () => require("fs").writeFileSync("b-ran", ""))' > b.test.js
node --test --test-concurrency=2 | grep ^ok
