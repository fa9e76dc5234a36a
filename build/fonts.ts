import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import subsetFont from 'subset-font';
import type { Plugin } from 'vite';

const FOLDER = resolve('.cache/fonts');

/** Serves `slim-fonts/NAME.woff2`: a font with only the weights and features that the app uses, at half the size. */
export function slimFonts(): Plugin {
  return {
    name: 'slim-fonts',
    config: () => ({ resolve: { alias: { 'slim-fonts': FOLDER } } }),
    async buildStart() {
      await mkdir(FOLDER, { recursive: true });
      for (const name of ['inter', 'jetbrains-mono']) await writeSlim(name);
    },
  };
}

async function writeSlim(name: string): Promise<void> {
  const whole = await readFile(
    `node_modules/@fontsource-variable/${name}/files/${name}-latin-wght-normal.woff2`,
  );
  const everyCharacter = String.fromCharCode(...Array(0x2300).keys());
  const slim = await subsetFont(whole, everyCharacter, {
    targetFormat: 'woff2',
    keepFeatures: ['kern', 'tnum', 'mark', 'ccmp'],
    variationAxes: { wght: { min: 400, max: 700 } },
  });
  // Renamed into place, since another build may be reading it.
  const draft = resolve(FOLDER, `${name}.${process.pid}`);
  await writeFile(draft, slim);
  await rename(draft, resolve(FOLDER, `${name}.woff2`));
}
