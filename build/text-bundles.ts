import { build, type BuildOptions } from 'esbuild';
import { basename, resolve } from 'node:path';
import type { Plugin } from 'vite';

/** Programs that the app holds as text, to start them somewhere else. */
const BUNDLES: Record<string, BuildOptions> = {
  'virtual:container-helper': {
    entryPoints: ['src/sandbox/webcontainer/helper/main.ts'],
    // 'browser' picks the same builds of the shell's libraries that the embedded runtime gets.
    platform: 'browser',
    external: ['node:*'],
    format: 'esm',
    splitting: true,
    outExtension: { '.js': '.mjs' },
  },
  'virtual:preview-frame': {
    entryPoints: ['runtime/preview/frame/main.ts'],
    format: 'iife',
    logOverride: { 'unsupported-dynamic-import': 'silent' },
  },
  'virtual:preview-hosted': { entryPoints: ['runtime/preview/frame/hosted.ts'], format: 'iife' },
  // A page installs these, and looks for their exports under this name.
  'virtual:preview-driver': {
    entryPoints: ['runtime/preview/driver/main.ts'],
    format: 'iife',
    globalName: 'exported',
  },
  'virtual:preview-camera': {
    entryPoints: ['runtime/preview/driver/camera.ts'],
    format: 'iife',
    globalName: 'exported',
  },
};

/** Each module's default export maps file names to their source. */
export function textBundles(): Plugin {
  return {
    name: 'text-bundles',
    resolveId: (id) => (Object.hasOwn(BUNDLES, id) ? `\0${id}` : undefined),
    async load(id) {
      const options = id.startsWith('\0virtual:') && BUNDLES[id.slice(1)];
      if (!options) return undefined;
      const { outputFiles, metafile } = await build({
        ...options,
        bundle: true,
        minify: true,
        target: 'es2022',
        outdir: 'bundle',
        write: false,
        metafile: true,
      });
      for (const input of Object.keys(metafile.inputs)) {
        if (!input.startsWith('node_modules/')) this.addWatchFile(resolve(input));
      }
      const files = Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text]));
      return `export default ${JSON.stringify(files)};`;
    },
  };
}
