import { expect, test } from 'vitest';
import { isLocal } from '../../../common/addresses';
import { endpointFromUrl } from '../../../src/model/endpoint';
import { apiUrl, normalizeUrl } from '../../../src/model/url';

test.each([
  ['localhost:11434', 'http://localhost:11434/v1', 'ollama'],
  ['  "http://localhost:11434/api/chat"\n', 'http://localhost:11434/v1', 'ollama'],
  [':1234', 'http://localhost:1234/v1', 'lmstudio'],
  ['http://0.0.0.0:8080/v1/chat/completions/', 'http://localhost:8080/v1', 'llamacpp'],
  ['192.168.1.20:8000/v1/v1', 'http://192.168.1.20:8000/v1', 'vllm'],
  ['HTTP://[::1]:9931//v1/models', 'http://[::1]:9931/v1', 'llamacpp'],
  ['api.openai.com', 'https://api.openai.com/v1', 'openai'],
  ['http://api.openai.com/v1', 'https://api.openai.com/v1', 'openai'],
  ['openrouter.ai/api', 'https://openrouter.ai/api/v1', 'openrouter'],
  ['https://api.groq.com/v1', 'https://api.groq.com/openai/v1', 'groq'],
  [
    'generativelanguage.googleapis.com/v1beta?key=abc',
    'https://generativelanguage.googleapis.com/v1beta/openai',
    'gemini',
  ],
  ['https://me:pw@llm.example/api/paas/v4/?api_key=abc', 'https://llm.example/api/paas/v4', 'custom'],
  ['https://llm.example/chat/completions', 'https://llm.example/chat/completions', 'custom'],
  ['llm.example:8000', 'http://llm.example:8000/v1', 'custom'],
])('%j means %s', (pasted, baseUrl, preset) => {
  expect(endpointFromUrl(pasted, 'm')).toMatchObject({ baseUrl, preset });
  expect(normalizeUrl(baseUrl)).toBe(baseUrl);
});

test.each([
  [
    'https://a.example/deployments/x/chat/completions?api-version=1',
    'https://a.example/deployments/x/chat/completions?api-version=1',
  ],
  ['https://a.example/chat/completions', 'https://a.example/chat/completions'],
])('requests for %s go to that very address', (pasted, url) => {
  expect(apiUrl(normalizeUrl(pasted), '/chat/completions')).toBe(url);
});

test.each([
  '',
  'ftp://host',
  'http://',
  'javascript:alert(1)',
  'ollama serve',
  'sk-proj-4f9aB2cD7eF0gH3iJ6kL9mN2oP5q',
])('%j is refused with an example', (pasted) => {
  expect(() => normalizeUrl(pasted)).toThrow('http://localhost:11434/v1');
});

test('a public name is not local because of how it starts', () => {
  expect(['http://10.0.0.1.example', 'http://localhost.example', 'http://172.32.0.1'].some(isLocal)).toBe(
    false,
  );
  expect(['http://gpu-box', 'http://mac.local', 'http://172.20.0.1'].every(isLocal)).toBe(true);
});
