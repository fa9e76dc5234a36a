import {
  said,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

export const scene: Scene = {
  turns: ['Suggest names for a cache.', 'Use the second one.'],
};

export function model(request: Request): Reply {
  const thing = /names for an? (\w+)/.exec(request.last.text)?.[1];
  if (thing) return `1. tiny-${thing}\n2. ${thing}-kit\n3. open-${thing}`;

  // It looks for a list among its own earlier replies.
  const list = said(request, 'assistant').findLast((text) => /^1\./.test(text));
  const second = /2\. (\S+)/.exec(list ?? '')?.[1];
  if (!second || request.last.role !== 'user')
    return 'The second what? I have not suggested anything.';
  return `Then it is called ${second}.`;
}

export function predicted({ answer }: Report) {
  return answer.includes('The second what?');
}
