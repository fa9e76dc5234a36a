// Top to bottom. A folder may import only from the rows below its own.
const LAYERS = [
  ['library', 'offline'],
  ['routes'],
  ['components'],
  ['styles'],
  ['workshop'],
  ['demo'],
  ['share'],
  ['projects'],
  ['worker'],
  ['scripts', 'packages'],
  ['store'],
  ['tools'],
  ['harness'],
  ['sandbox', 'model'],
];

const pointDown = LAYERS.flatMap((row, depth) =>
  row.map((folder) => {
    const barred = [...LAYERS.slice(0, depth + 1).flat(), 'cli'];
    const notBelow = barred.filter((other) => other !== folder);
    return {
      name: `${folder}-imports-only-from-below`,
      severity: 'error',
      from: { path: `^src/${folder}/` },
      to: { path: `^src/(${notBelow.join('|')})/` },
    };
  }),
);

module.exports = {
  forbidden: [
    ...pointDown,
    {
      name: 'runtime-knows-nothing-of-the-app',
      severity: 'error',
      from: { path: '^runtime/' },
      to: { path: '^src/' },
    },
    {
      name: 'common-stands-alone',
      severity: 'error',
      from: { path: '^common/' },
      to: { path: '^(src|runtime)/' },
    },
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    {
      // `cli/page` is the command line's other half, which runs in the browser. `cli/node.ts` is a library.
      name: 'cli-imports-only-types-of-the-app',
      severity: 'error',
      from: { path: '^src/cli/(?!page/|node\\.ts)' },
      // The list of secret-looking names imports nothing, and courses link to it where it is.
      to: { path: '^src/(?!cli/|harness/policy/secrets\\.ts)', dependencyTypesNot: ['type-only'] },
    },
    {
      name: 'harness-has-no-ui-or-database',
      severity: 'error',
      from: { path: '^src/(harness|tools)/' },
      to: { path: 'node_modules/(svelte|idb)/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['browser', 'import', 'default'] },
  },
};
