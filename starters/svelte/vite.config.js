import { svelte } from '@sveltejs/vite-plugin-svelte';
import { svelteTesting } from '@testing-library/svelte/vite';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the built site works under any path.
  base: './',
  plugins: [svelte({ configFile: false }), svelteTesting()],
  test: { environment: 'happy-dom' },
});
