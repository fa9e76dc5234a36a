/** The files that every recorded case starts from. */
export const SAMPLE_PROJECT = {
  '.gitignore': 'dist\n*.log\n',
  '.env': 'PORT=3000\n# a comment\nNAME="my app"\n',
  'README.md':
    '# Shop\n\nA small shop.\n\n## Usage\n\n    npm test\n\n## Notes\n\nTODO: write more. Café, naïve.\n',
  'package.json': `${JSON.stringify(
    {
      name: 'shop',
      version: '1.2.3',
      scripts: { prehello: 'echo before', hello: 'echo hello', posthello: 'echo after', fail: 'exit 3' },
      dependencies: { left: '^1.0.0', right: '~2.1.0' },
    },
    null,
    2,
  )}\n`,
  'src/cart.js': `import { price } from './price.js';

// TODO: handle an empty cart
export function total(items, percent) {
  let sum = 0;
  for (const item of items) {
    sum += price(item);
  }
  console.log('sum', sum);
  return sum + discount(sum, percent);
}

export function discount(amount, percent) {
  return Math.round((amount * percent) / 100);
}
`,
  'src/price.js': 'export const TAX = 20;\nexport const price = (item) => item.cents * (item.count ?? 1);\n',
  'src/util/text.ts':
    'export function shout(text: string): string {\n\treturn text.toUpperCase(); // FIXME  \n}\n',
  'test/cart.test.js': "import { total } from '../src/cart.js';\ntest('total', () => total([], 0));\n",
  'dist/out.js': 'var total=1;',
  'data/sales.csv':
    'region,item,count,price\nnorth,tea,10,2.50\nsouth,coffee,3,12.00\nnorth,cake,7,4.25\neast,tea,100,2.5\nsouth,Tea,3,0.99\n',
  'data/users.json':
    '[{"id":1,"name":"Ann","tags":["a","b"],"age":31},{"id":2,"name":"Bo","tags":[],"age":25},{"id":3,"name":"Cé","tags":["b"],"age":null}]\n',
  'data/words.txt': 'pear\napple\nBanana\napple\n\ncherry\napple\npear\n',
  'data/two words.txt': 'first\r\nsecond\r\n',
  'data/empty.txt': '',
  'data/blob.bin': Uint8Array.of(0, 1, 116, 101, 97, 255, 254, 10, 195, 40),
  'data/latin1.txt': Uint8Array.of(99, 97, 102, 233, 32, 116, 101, 97, 10),
  'app.log':
    '2024-01-05 10:00:01 INFO start port=3000\n2024-01-05 10:00:02 WARN slow ms=120\n2024-01-05 10:01:15 ERROR failed id=7\n2024-01-06 09:30:00 INFO retry id=7\n2024-01-06 09:30:04 ERROR failed id=12\n',
};
