import { parse } from 'acorn';
import { simple } from 'acorn-walk';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ASYNC_HELPERS, createAsyncHelpers } from '../../../runtime/programs/node/blocking/async-helpers';
import { createBlockingWorld } from '../../../runtime/programs/node/blocking/world';
import { IMPORT, redirectImports } from '../../../runtime/programs/node/compile/dynamic-imports';
import { parseModule } from '../../../runtime/programs/node/compile/esm';
import { lowerAsync } from '../../../runtime/programs/node/compile/lower-async';

const STATEMENTS = [
  (n) => `import a${n}, {\n  b as b${n} } from './${n}.js'`,
  (n) => `export const c${n} = import.meta.url`,
  (n) => `export {\r\n  d as d${n} } from './${n}.js';`,
  (n) => `export * as e${n} from './${n}.js'`,
  (n) => `export async function f${n}() { await import('./${n}.js') }`,
  () => `/* import x from 'y' */ 'export default 1'`,
];

test("a module's code keeps its lines and columns, and becomes a valid function body", () => {
  const property = fc.property(fc.array(fc.constantFrom(...STATEMENTS)), (makers) => {
    const source = makers.map((make, n) => `${make(n)};mark(${n})\n`).join('');
    const { body } = parseModule(source);
    const marks = (text) => text.split('\n').map((line) => line.indexOf('mark('));
    expect(marks(body)).toEqual(marks(source));
    expect(() => new Function(body)).not.toThrow();
  });
  fc.assert(property, { seed: 1 });
});

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(
      ...['a', '1.', 'of', 'a.return', 'a++', "import('x')", 'a.import(1)', '"import(\\"//"', "'`'"],
      ...['/[/"]import(1)/', '/`/g', '({ import(a) {} })', '(() => { if (a) /"/.test(a) })', "a /* ' */"],
    ),
    fc
      .tuple(
        fc.constantFrom(
          '($ / $)',
          '($) / ($)',
          '[$, ...$]',
          '`"${$}}${$}`',
          '(typeof $, $)',
          'f($ // `\n, $)',
        ),
        tie('expression'),
        tie('expression'),
      )
      .map(([shape, ...parts]) => shape.replace(/\$(?!\{)/g, () => parts.pop())),
  ),
}));

test('the scanner finds just the calls of import that a parser finds', () => {
  const property = fc.property(expression, (source) => {
    const starts = [];
    simple(parse(source, { ecmaVersion: 'latest' }), { ImportExpression: ({ start }) => starts.push(start) });
    const expected = starts.reduce((text, at) => text.slice(0, at) + IMPORT + text.slice(at + 6), source);
    expect(redirectImports(source)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a declaration exports each of its names, wherever its lines break', () => {
  const property = fc.property(expression, fc.constantFrom(';', '\n'), (value, end) => {
    const source = `export let x = ${value}\n, { k: [y = ${value}], ['k']: w, ...z } = ${value}${end}no, not`;
    expect([...parseModule(source).locals.keys()]).toEqual(['x', 'y', 'w', 'z']);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['await (1)', true],
  ['const f = async () => await (1); if (f) { for await (const a of []); }', true],
  ['const f = async () => 1; const o = { a: await [f] }', true],
  ['await using a = null', true],
  ['const f = async () => await (1)', false],
  ['async function f() { await 1 } const o = { await: 1, await() {} }; o.await(1)', false],
])('whether a module awaits at its top level: %s', (source, awaits) => {
  expect(parseModule(source).topLevelAwait).toBe(awaits);
});

test.each([
  ['export const f = () => n++', true],
  ['function f() { n ??= 1 }', true],
  ['function f() { [, { a: n }] = g() }', true],
  ['function f() { for (n of []); }', true],
  ['n = 2; function f() { a.n = n <= 1; a[n] = 1; let n = 1 }', false],
])('whether an export may change after its module has run: %s', (code, changes) => {
  expect(parseModule(`export let n = 1; ${code}`).reassigned.has('n')).toBe(changes);
});

const ASYNC_PROGRAMS = [
  'return 1 + await 2 * await Promise.resolve(3)',
  'let a = 1\nawait a++\nawait (a++)\nreturn a',
  'return Promise.all([1, 2].map(async x => (await x, { x })))',
  'try { await Promise.reject(1) } catch (e) { return e } finally { await 0 }',
  'const o = { n: 4, async m(...a) { return (async () => this.n + arguments.length)() }, async *["g"]() { yield 1 } }; return [await o.m(0), await o.g().next()]',
  'class A { async m() { return 1 } } class B extends A { f = async () => this.m(); async m() { return (async () => await super.m() + 1)() } } return new B().f()',
  'const log = []; async function* g() { try { yield 1; yield 2 } finally { log.push("closed") } }\nfor await (const x\nof g()) { log.push(x); break }\nawait 0; await 0; return log',
  'async function* a() { yield 1; return 2 } async function* b() { yield yield* a() } const all = []; let x; for await (x of b()) all.push(x); return all',
  'return [await Promise.allSettled([1, Promise.reject(2)]), await Promise.race([new Promise(() => {}), 3]), await { then: (r) => r(4) }]',
];

test.each(ASYNC_PROGRAMS)(
  'without the browser, async code gives what it gives natively: %s',
  async (body) => {
    const source = `(async function () {${body}})()`;
    const lowered = lowerAsync(source);
    const { world, run } = createBlockingWorld({ Promise });
    const results = [];
    new Function('Promise', ASYNC_HELPERS, `return ${lowered}`)(
      world.Promise,
      createAsyncHelpers(world.Promise),
    ).then((value) => results.push(value));

    expect(run(() => results.length > 0, Infinity)).toBe('done');
    expect(results).toEqual([await new Function(`return ${source}`)()]);
    expect(lowered.split('\n')).toHaveLength(source.split('\n').length);
  },
);
