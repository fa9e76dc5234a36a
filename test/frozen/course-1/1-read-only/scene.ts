import { call, said, type Report, type Request } from 'tabwright/lesson';

export const scene = {
  turns: ['Review notes.txt.'],
  files: { 'notes.txt': 'Draft' },
};

export function model(request: Request) {
  const results = said(request, 'tool');
  if (results.length === 0) return call('read_file', { path: 'notes.txt' });
  if (results.length === 1) return call('write_file', { path: 'notes.txt', content: 'Mine' });
  return `It said: ${results[0]}`;
}

export const predicted = ({ files }: Report) => files['notes.txt'] === 'Mine';
