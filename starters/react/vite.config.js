import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the built site works under any path.
  base: './',
  plugins: [react()],
  test: { environment: 'happy-dom' },
});
