import { defineConfig } from 'vite';
import { embeddedScripts } from './embedded-scripts.ts';
import { textBundles } from './text-bundles.ts';

// Builds `tabwright/browser`, which carries the embedded runtime's scripts as text.
export default defineConfig({
  publicDir: false,
  plugins: [textBundles(), embeddedScripts()],
  build: {
    outDir: 'lib/browser',
    target: 'es2023',
    reportCompressedSize: false,
    lib: { entry: { index: 'src/library/browser.ts' }, formats: ['es'] },
  },
});
