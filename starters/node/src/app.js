import { fileURLToPath } from 'node:url';
import express from 'express';

/** Each app has its own data, so that each test starts afresh. */
export function createApp() {
  const ideas = [];
  const app = express();
  app.use(express.json());
  app.use(express.static(fileURLToPath(new URL('../public', import.meta.url))));

  app.get('/api/ideas', (_request, response) => response.json(ideas));

  app.post('/api/ideas', (request, response) => {
    const text = request.body?.text;
    if (typeof text !== 'string' || !text.trim()) {
      return response.status(400).json({ error: 'An idea needs some text.' });
    }
    ideas.push({ id: ideas.length + 1, text: text.trim() });
    response.status(201).json(ideas.at(-1));
  });

  return app;
}
