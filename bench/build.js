// Builds the app and the benchmarks' pages.
import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

for (const config of ['vite.config.ts', 'build/test-pages.config.ts', 'bench/pages.config.ts'])
  execSync(`npx vite build --logLevel error --config ${config}`, { stdio: 'inherit' });

// The peers are bundled apart, as they import parts of Node that they never call.
buildSync({
  entryPoints: ['bench/pages/peers.worker.js', 'bench/pages/almostnode.js'],
  outdir: '.cache/bench/assets',
  bundle: true,
  minify: true,
  format: 'esm',
  external: ['node:*'],
});
// almostnode's shell imports zlib for its `gzip` command, which nothing here runs.
const imports = { 'node:zlib': 'data:text/javascript,export let gunzipSync, gzipSync, constants' };
writeFileSync(
  '.cache/bench/assets/almostnode.html',
  `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="almostnode.js"></script>`,
);
