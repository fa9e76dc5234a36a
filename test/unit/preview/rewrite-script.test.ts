import { parse } from 'acorn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rewriteScript } from '../../../runtime/preview/frame/rewrite-script';

const rewrite = (source) => rewriteScript(source, '/m.js', (name) => `resolved:${name}`);

test('only code is rewritten, never a string or a comment', () => {
  const source = `// import './a'\nconst text = "import('./b') location.href", o = { location: 1 };`;
  expect(rewrite(source)).toBe(source);
});

test('the real location is swapped however it is reached, and any other is left as it is', () => {
  const real = { path: 'real' };
  const window = { location: real, history: 'history' };
  const place = { path: 'ours' };
  const hooks = {
    place: (value) => (value === real ? place : value),
    holder: (value) => (value === window ? { ...window, location: place } : value),
  };
  const run = (body) => new Function('__preview', 'window', 'location', rewrite(body))(hooks, window, real);

  expect(run('return[location.path]')).toEqual(['ours']);
  expect(run('const w = window; return(0, w).location.path')).toBe('ours');
  expect(run('const { location: l, history } = window; return [l.path, history]')).toEqual([
    'ours',
    'history',
  ]);
  expect(run('const self = {}; self.location = 1; self.location++; return self.location')).toBe(2);
  expect(run('const job = { n: 3, location() { return this.n } }; return job.location()')).toBe(3);
  expect(run('let a; return [a?.location.b, a?.b.location]')).toEqual([undefined, undefined]);
});

test('every form of import is resolved', () => {
  expect(rewrite(`import 'a'; export * from 'b'; export { c } from 'c'; export const d = 1;`)).toBe(
    `import "resolved:a"; export * from "resolved:b"; export { c } from "resolved:c"; export const d = 1;`,
  );
});

test('code that parsed still parses, on the same lines', () => {
  const place = fc.constantFrom('location', 'window.location', 'document.location', 'a.location');
  const use = fc.constantFrom(
    ...['@', '@ = 1', '@++', '@ += "x"', '[@] = a', '({ b: @ } = a)', '({ b: @ = 1 } = a)', '[...@] = a'],
    ...['for (@ of a);', 'for (a of @);', 'f(@)', 'new @.a()', 'typeof @', '`${@}`', '@?.hash', 'import(@)'],
    ...['({ location })', '({ location = @ } = a)', '(location) => @', '({ [@]: 1 })', 'import.meta.url'],
    ...['while(a)@.b=1', 'do @.b();while(a)', 'if (a) for(;;) for(;;) @; else b', 'x: while (a) continue x'],
    ...[
      'for(;;){}@.a',
      'for(;;)@.location.location',
      'delete @.a',
      'typeof[@].location',
      '{const{location:b}=@}',
    ],
  );
  const line = fc.tuple(use, place).map(([text, name]) => `${text.replace('@', name)};`);
  const property = fc.property(fc.array(line, { minLength: 1 }), (lines) => {
    const code = rewrite(lines.join('\n'));
    parse(code, { ecmaVersion: 'latest', sourceType: 'module' });
    expect(code.split('\n')).toHaveLength(lines.length);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
