export interface Answer {
  /** The name in the task by which the script knows it, and which it searches for. */
  topic: string;
  edits: { path: string; before: string; after: string }[];
  /** What the first edit writes instead, until the script has seen the README or a failing test. */
  hasty?: string;
}

/** What the script can write for each task in public/lab. */
export const ANSWERS: Answer[] = [
  {
    topic: 'paginate',
    edits: [{ path: 'src/paginate.js', before: 'page * size', after: '(page - 1) * size' }],
  },
  {
    topic: 'slugify',
    edits: [
      {
        path: 'src/slugify.js',
        before: 'return title;',
        after:
          "const plain = title.normalize('NFD').replace(/\\p{M}/gu, '').toLowerCase();\n  return (plain.match(/[a-z0-9]+/g) ?? []).join('-');",
      },
    ],
    hasty: "return title.toLowerCase().replace(/[^a-z0-9]+/g, '-');",
  },
  {
    topic: 'median',
    edits: [
      {
        path: 'src/median.js',
        before: 'return [...numbers].sort()[middle];',
        after:
          'const sorted = [...numbers].sort((a, b) => a - b);\n  return sorted.length % 2 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2;',
      },
    ],
    hasty: 'return [...numbers].sort((a, b) => a - b)[middle];',
  },
  {
    topic: 'parseRow',
    edits: [
      {
        path: 'src/csv.js',
        before: "return line.split(',');",
        after:
          'const fields = [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)];\n  return fields.map(([, quoted, plain]) => plain ?? quoted.replaceAll(\'""\', \'"\'));',
      },
    ],
    hasty: 'return line.match(/"[^"]*"|[^,]+/g).map((field) => field.replaceAll(\'"\', \'\'));',
  },
  {
    topic: 'retry',
    edits: [{ path: 'src/retry.js', before: 'return work(attempt);', after: 'return await work(attempt);' }],
  },
  {
    topic: 'fmt',
    edits: [
      { path: 'src/price.js', before: 'fmt(', after: 'formatPrice(' },
      { path: 'src/receipt.js', before: '{ fmt }', after: '{ formatPrice }' },
      { path: 'src/receipt.js', before: 'fmt(', after: 'formatPrice(' },
      { path: 'src/label.js', before: 'fmt(', after: 'formatPrice(' },
    ],
  },
  {
    topic: 'LruCache',
    edits: [
      {
        path: 'src/cache.js',
        before: 'return this.#entries.get(key);',
        after:
          'if (this.#entries.has(key)) this.set(key, this.#entries.get(key));\n    return this.#entries.get(key);',
      },
    ],
  },
  {
    topic: 'compareVersions',
    edits: [
      {
        path: 'src/versions.js',
        before: 'return a < b ? -1 : a > b ? 1 : 0;',
        after:
          "const [left, right] = [a, b].map((version) => version.replace(/^v/, '').split('.'));\n  for (let at = 0; at < Math.max(left.length, right.length); at++) {\n    const order = Math.sign((left[at] ?? 0) - (right[at] ?? 0));\n    if (order) return order;\n  }\n  return 0;",
      },
    ],
    hasty: "return a.localeCompare(b, 'en', { numeric: true });",
  },
  {
    topic: 'mergeRanges',
    edits: [
      {
        path: 'src/ranges.js',
        before: 'start < last[1]) last[1] = end;',
        after: 'start <= last[1]) last[1] = Math.max(last[1], end);',
      },
    ],
    hasty: 'start < last[1]) last[1] = Math.max(last[1], end);',
  },
  {
    topic: 'splitBill',
    edits: [
      {
        path: 'src/bill.js',
        before: '() => share)',
        after: '(_, at) => share + (at < cents % people ? 1 : 0))',
      },
    ],
    hasty: '(_, at) => share + (at === 0 ? cents % people : 0))',
  },
];
