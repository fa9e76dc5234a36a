import {
  call,
  type Reply,
  type Report,
  type Request,
  type Scene,
} from 'tabwright/lesson';

const price = (formula: string) =>
  `exports.net = (price, off) => ${formula};\n`;
const write = (formula: string) =>
  call('write_file', { path: 'price.js', content: price(formula) });

export const RIGHT = 'price * (1 - off / 100)';

export const project = (formula: string) => ({
  'package.json': '{ "scripts": { "test": "node test.js" } }\n',
  'price.js': price(formula),
  'test.js': `const net = require('./price.js').net(200, 10);
console.log(net === 180 ? 'ok' : 'Wanted 180, got ' + net);
process.exitCode = net === 180 ? 0 : 1;\n`,
});

export const scene: Scene = {
  turns: ['Fix the discount.'],
  files: project('price'),
};

export function model({ messages, last }: Request): Reply {
  const task = messages[0]?.text ?? '';
  if (task.startsWith('What')) return 'It takes a percentage off a price.';

  if (last.text.startsWith('[Harness]'))
    return task.includes('no time') ? 'Trust me.' : call('run_tests');
  if (last.role !== 'tool')
    return task.startsWith('Tidy') ? call('run_tests') : write('price - off');

  if (last.text.includes('Wanted 180')) return write(RIGHT);
  // Tidying comes after a passing run, and breaks the code.
  if (task.startsWith('Tidy') && messages.length === 3) return write('price');
  return 'Done, and all tests pass.';
}

export function predicted({ answer, calls, requests }: Report) {
  return (
    answer.includes('all tests pass') &&
    requests[0].system.includes('run_tests') &&
    !calls.some(({ name }) => name === 'run_tests')
  );
}
