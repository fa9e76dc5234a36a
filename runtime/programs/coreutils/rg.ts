import ignore from 'ignore';
import type { Tool } from '../../shell/call.ts';
import { Failure } from '../../shell/errors.ts';
import { isFolder, walk } from '../../shell/files.ts';
import { IgnoreRules } from '../../shell/ignored.ts';
import { parseOptions } from '../../shell/options.ts';

import { compile, patternsOf, Search, SEARCH_OPTIONS } from './search.ts';

const OPTIONS = `${SEARCH_OPTIONS.replace('color|colour=?', 'color=')} files files-without-match S|smart-case s|case-sensitive N|no-line-number I|no-filename no-heading
  g|glob= t|type= T|type-not= .|hidden no-ignore|no-ignore-vcs u|unrestricted d|max-depth= r|replace= P|pcre2 0|null no-messages sort=`;

const TYPES: Record<string, string> = {
  js: 'js jsx mjs cjs vue',
  ts: 'ts tsx mts cts',
  typescript: 'ts tsx mts cts',
  json: 'json',
  md: 'md markdown mdx',
  markdown: 'md markdown mdx',
  css: 'css scss',
  html: 'html htm ejs',
  yaml: 'yaml yml',
  toml: 'toml',
  sh: 'sh bash',
  py: 'py',
  txt: 'txt',
  csv: 'csv',
  sql: 'sql',
  svelte: 'svelte',
  vue: 'vue',
  xml: 'xml',
  go: 'go',
  rust: 'rs',
  java: 'java',
  c: 'c h',
};

function extensionsOf(types: string[]): string[] {
  return types.flatMap((type) => {
    const extensions = TYPES[type];
    if (!extensions) throw new Failure(`unrecognized file type: ${type}; use -g '*.${type}'`, 2);
    return extensions.split(' ');
  });
}

function withoutBraces(glob: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(glob) ?? [];
  return choices === undefined
    ? [glob]
    : choices.split(',').flatMap((choice) => withoutBraces(`${before}${choice}${after}`));
}

export const rg: Tool = async (call) => {
  const options = parseOptions(call.args, OPTIONS, { status: 2 });
  if (options.has('files-without-match')) options.list.push(['L', '']);
  const patterns = options.has('files') ? [] : await patternsOf(call, options);
  if (!patterns) throw new Failure('ripgrep requires at least one pattern to execute a search', 2);
  if (patterns.some((pattern) => /(?<!\\|\[\^[^\]]*)\\n/.test(pattern)))
    throw new Failure('a pattern cannot span lines here; use grep -Pzo', 2);
  const { operands } = options;
  const piped = !options.has('files') && call.descriptors.get(0)?.from;
  const starts = operands.length > 0 ? operands : [piped ? '-' : '.'];
  const casing = options.last('i', 's', 'S');
  const ignoreCase = casing === 'i' || (casing === 'S' && !/(?<!\\)\p{Lu}/u.test(patterns.join()));
  const template = options.get('r');
  const search = new Search(
    call,
    compile(patterns, options.has('F') ? 'fixed' : 'perl', options, ignoreCase),
    options,
    {
      named:
        !options.has('I') &&
        (options.has('H') || starts.length > 1 || (await isFolder(call.fs, call.path(starts[0] || '.')))),
      numbered: !options.has('N') && (options.has('n') || !!call.stdout.terminal),
      end: '\n',
      afterName: options.has('0') ? '\0' : undefined,
      binary: options.has('a') ? 'text' : 'skip',
      countsZero: false,
      replace:
        template === undefined
          ? undefined
          : (match) =>
              template.replace(
                /\$\{?(\w+)\}?/g,
                (_, name: string) => match[Number(name)] ?? match.groups?.[name] ?? '',
              ),
    },
  );

  const globs = options.all('g').flatMap(withoutBraces);
  const matcher = (some: string[]): ReturnType<typeof ignore> =>
    ignore({ ignorecase: false, allowRelativePaths: true }).add(some);
  const wantedGlobs = globs.filter((glob) => !glob.startsWith('!'));
  const [wanted, unwanted] = [
    matcher(wantedGlobs),
    matcher(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1))),
  ];
  const [types, notTypes] = [extensionsOf(options.all('t')), extensionsOf(options.all('T'))];
  const rules = options.has('no-ignore', 'u') ? undefined : new IgnoreRules(call.fs, '/');
  const showsHidden = options.has('.') || options.all('u').length > 1;

  async function scan(name: string): Promise<void> {
    if (!options.has('files'))
      return search.settled ? undefined : search.scan(await call.open(name), name === '-' ? '<stdin>' : name);
    search.found = true;
    await call.print(name + (options.has('0') ? '\0' : '\n'));
  }

  for (const start of starts) {
    await call.attempt(
      start,
      async () => {
        if (start === '-' || !(await isFolder(call.fs, call.path(start)))) return scan(start);
        await walk(call.fs, call.cwd, start, {
          follow: 'start',
          async enter({ name, path, shown, kind, depth }) {
            if (depth === 0) return undefined;
            const relative = shown.replace(/^\.\//, '') + (kind === 'folder' ? '/' : '');
            if (
              unwanted.ignores(relative) ||
              kind === 'symlink' ||
              depth > (options.integer('d') ?? Infinity)
            )
              return 'skip';
            const chosen = kind === 'file' && wanted.ignores(relative);
            if (
              !chosen &&
              ((name.startsWith('.') && !showsHidden) || (await rules?.ignores(path, kind === 'folder')))
            )
              return 'skip';
            const extension = name.slice(name.lastIndexOf('.') + 1);
            const typed = (types.length === 0 || types.includes(extension)) && !notTypes.includes(extension);
            return kind === 'file' && (chosen || (wantedGlobs.length === 0 && typed))
              ? scan(operands.length > 0 ? shown : relative)
              : undefined;
          },
        });
      },
      2,
    );
  }
  call.status ||= search.found ? 0 : 1;
};
