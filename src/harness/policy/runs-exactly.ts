import path from 'path-browserify';
import { parse, type CommandNode, type PipelineNode } from 'unbash';
import { WORKSPACE } from '../../sandbox/sandbox';
import { pythonCommandOf } from './shell/python';
import { wordOf } from './shell/word';

/** A command that must have succeeded for the line to exit with 0, and where it ran. */
interface Link {
  folder: string;
  words: string[];
}

/** These change neither which tests run nor whether they pass. */
const COSMETIC = /^(CI|NO_COLOR|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE)|FORCE_COLOR|TERM)=/;
const HARMLESS = /^(echo|pwd|ls|cat|true)( |$)/;
const PREPARES =
  /^((npm|pnpm|yarn) (install|i|ci|build|lint)|(uv )?(pip install|venv)|uv sync|poetry install|(source|\.) \.?v?env\/bin\/activate)( |$)/;
/** Of pytest and unittest. They change only what is printed, or end a failing run sooner. */
const COSMETIC_OPTION =
  /^(-[qvxsbl]+|-r\w+|--(quiet|verbose|no-header|disable-warnings|(tb|color|maxfail|durations)=\w+))$/;
const FILTERS = /^(tail|head|cat|grep|tee)$/;

/** Whether an exit code of 0 from `commandLine`, run with or without pipefail, proves that all of `testCommand` passed. */
export function runsExactly(commandLine: string, testCommand: string, pipefail = false): boolean {
  if (commandLine.trim() === testCommand.trim()) return testCommand.trim() !== '';
  const ran = linksOf(commandLine, pipefail);
  const wanted = linksOf(testCommand, false);
  if (!ran || !wanted?.length) return false;

  let found = 0;
  for (const link of ran) {
    const text = link.words.join(' ');
    if (JSON.stringify(link) === JSON.stringify(wanted[found])) found++;
    else if (!HARMLESS.test(text) && !(found === 0 && PREPARES.test(text))) return false;
  }
  return found === wanted.length;
}

/** Undefined unless the line is a plain chain, in which any failure is the line's failure. */
function linksOf(line: string, pipefail: boolean): Link[] | undefined {
  const script = parse(line);
  if (script.errors?.length) return undefined;
  const links: Link[] = [];
  let folder = WORKSPACE;
  for (const { command, background } of script.commands) {
    // Only the last statement decides the exit code, so those before it may only set the scene.
    if (background || links.some((link) => !HARMLESS.test(link.words.join(' ')))) return undefined;
    if (command.type === 'AndOr' && command.operators.includes('||')) return undefined;
    for (const node of command.type === 'AndOr' ? command.commands : [command]) {
      const words = wordsOf(withoutFilters(node, pipefail));
      if (!words) return undefined;
      if (words[0] === 'cd') folder = path.resolve(folder, words[1] ?? '/');
      else if (/^set( -[eux]+| -[eux]*o pipefail)+$/.test(words.join(' ')))
        pipefail ||= words.includes('pipefail');
      else links.push({ folder, words: canonical(words) });
    }
  }
  return links;
}

function withoutFilters(node: PipelineNode, pipefail: boolean): CommandNode | undefined {
  if (node.type !== 'Pipeline') return node;
  const [first, ...filters] = node.commands;
  if (node.prefixes.some((prefix) => prefix.type === 'Negation')) return undefined;
  return filters.every((filter) => pipefail && FILTERS.test(wordsOf(filter)?.[0] ?? '')) ? first : undefined;
}

function wordsOf(node: CommandNode | undefined): string[] | undefined {
  if (node?.type !== 'Command' || !node.name) return undefined;
  const env = node.prefix.filter((part) => part.type === 'Assignment');
  const words = [...env, node.name, ...node.args].map(wordOf);
  const targets = node.redirects.flatMap((each) =>
    each.type === 'Redirect' && each.target ? [each.target] : [],
  );
  // Output sent to a file of the project could replace the very tests that then pass.
  const overwrites = targets.some(
    ({ value }) => !/^(\d|\/dev\/null|\/tmp\/[\w.-]+|[\w-]+\.(log|out|txt))$/.test(value),
  );
  if (overwrites || words.some(({ kind }) => kind === 'dynamic')) return undefined;
  return words.map(({ text }) => text).filter((text, index) => index >= env.length || !COSMETIC.test(text));
}

/** `timeout 60 pnpm run --silent test` is `npm test`. */
function canonical(words: string[]): string[] {
  if (words[0] === 'timeout' && /^\d/.test(words[1] ?? '')) return canonical(words.slice(2));
  const python = pythonCommandOf(words);
  if (python) return /^(pytest|unittest)$/.test(python[0] ?? '') ? withoutCosmetics(python) : python;
  const [program = '', ...args] = words;
  if (!/^(npm|pnpm|yarn)$/.test(program)) return words;
  const [first = '', ...rest] = args.filter((arg) => !/^(-s|--silent)$/.test(arg));
  const script = /^run(-script)?$/.test(first) ? rest : [first === 't' ? 'test' : first, ...rest];
  // Each manager reads further arguments in its own way.
  return [script.join(' ') === 'test' ? 'npm' : program, ...script];
}

/** `unittest discover -v -s tests/` is `unittest discover -s tests`, and a bare `unittest` discovers too. */
function withoutCosmetics(words: string[]): string[] {
  const kept = words.filter((word) => !COSMETIC_OPTION.test(word)).map((word) => word.replace(/\/$/, ''));
  return kept.join(' ') === 'unittest discover' ? ['unittest'] : kept;
}
