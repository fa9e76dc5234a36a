// Records what the real Node makes of each script: `node test/node-cases/record.js [NAME]`.
import { writeFileSync } from 'node:fs';
import { builtinModules, createRequire } from 'node:module';
import { caseFiles, record } from '../support/node-cases.js';

/** `node --test` keeps the reports of Node 20. All else follows Node 24. */
const majorFor = (name) => (name === 'test-runner' ? 20 : 24);

for (const { name, scripts, results } of caseFiles()) {
  if (process.argv[2] && process.argv[2] !== name) continue;
  if (!process.version.startsWith(`v${majorFor(name)}.`)) {
    console.log(`${name} is left as it is: record it with Node ${majorFor(name)}.`);
    continue;
  }
  record(scripts, results);
}

if ((process.argv[2] ?? 'names') === 'names' && process.version.startsWith('v24.')) {
  const require = createRequire(import.meta.url);
  // Not private names, nor the constants of modules that have nothing to use them with.
  const isPublic = (name) => !/^_|^[A-Z\d_]{4,}$|^(ALL|EOF)$/.test(name);
  const names = builtinModules
    .map((name) => name.replace('node:', ''))
    .filter((name) => isPublic(name) && !/^(constants|process|sys|sea|punycode)$/.test(name))
    .map((name) => [
      name,
      Object.keys(require(`node:${name}`))
        .filter(isPublic)
        .join(' '),
    ]);
  writeFileSync(
    new URL('names.json', import.meta.url),
    `${JSON.stringify(Object.fromEntries(names), null, 2)}\n`,
  );
}
