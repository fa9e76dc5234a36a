import { expect, test } from 'vitest';
import { projectCommands } from '../../../src/projects/project-commands';

const manifest = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const vite = manifest({ start: 'x', dev: 'vite', build: 'vite build' }, { devDependencies: { vite: '8' } });

test.each([
  [vite, 'npm install && npm run dev', 'npm install && npm run build'],
  [{ ...vite, 'pnpm-lock.yaml': 'x' }, 'pnpm install && pnpm run dev', 'pnpm install && pnpm run build'],
  [manifest({ start: 'node server.js' }), 'npm run start', undefined],
  [manifest({ test: 'node --test' }), undefined, undefined],
  [manifest(null), undefined, undefined],
  [{ 'package.json': '{ "scripts": ' }, undefined, undefined],
  [{ 'main.py': 'print("hello")' }, undefined, undefined],
  [{ 'app.py': 'app = flask.Flask(__name__)' }, 'python -m flask --app app run', undefined],
  [
    { 'app/main.py': 'api = FastAPI()', 'requirements.txt': 'fastapi' },
    'pip install -r requirements.txt && python -m uvicorn app.main:api',
    undefined,
  ],
])('the commands of %j', async (files, serve, build) => {
  expect(await projectCommands(async (path) => files[path])).toEqual({ serve, build });
});
