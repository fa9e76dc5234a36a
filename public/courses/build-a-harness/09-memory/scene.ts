import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = {
  turns: [
    'Remember: Staging uses port 5433; Releases go out on Tuesdays',
    { say: 'What do you know about staging?', newSession: true },
  ],
};

export function model({ last }: Request): Reply {
  if (last.role === 'tool' && last.name === 'note') return 'I have noted that.';
  // It trusts the first line that a search returns.
  if (last.role === 'tool') return `From memory: ${last.text.split('\n')[0]}`;

  const query = /about (.+)\?/.exec(last.text)?.[1];
  if (query) return call('search_memory', { query });
  const facts = last.text.replace('Remember: ', '').split('; ');
  return {
    calls: facts.map((text) => ({ name: 'note', arguments: { text } })),
  };
}

export function predicted({ requests }: Report) {
  return !requests.some(
    ({ text }) => /know about/.test(text) && /5433/.test(text),
  );
}
