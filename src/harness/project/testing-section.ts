import { sectionsTitled, type Line } from './markdown';

/** A command named under a Testing heading, with the words around it. */
export interface Mention {
  command: string;
  heading: string;
  context: string;
}

/** The patterns below take quadratic time, and no command or sentence about one is this long. */
const MAX_LINE = 1000;

const PROGRAMS =
  'npm npx pnpm yarn bun deno node tsx jest vitest mocha tape tap ava playwright sh bash make just docker ' +
  'python python3 pytest tox nox uv poetry hatch go cargo mvn gradle dotnet bundle rake rspec composer phpunit mix';
const COMMAND = new RegExp(
  `^(cd \\S+ && )?((source|\\.) \\S+/activate && )?(\\w+=\\S* )*((${PROGRAMS.replaceAll(' ', '|')})( |$)|\\.?v?env/bin/\\S|\\./\\S+(\\.sh|[\\w-])( |$))`,
);
/** Named in passing, these are no command: "we use `npm`", "tests lie in `./test`". */
const ONLY_A_NAME =
  /^(npm|npx|pnpm|yarn|bun|deno|node|tsx|sh|bash|docker|python3?|uv|poetry|go|cargo|\.\/(tests?|src|\S+\.(json|md|[jt]s)))$/;
const NOT_A_RUN =
  /<[\w -]+>|\.\.\.|watch(?!\w*=false)|--ui\b|--update|\b(install|ci|sync|dev|start)$| install /;
const SAYS_NOT_TO = /\b(not|never|don['’]t|avoid|instead of|rather than)\b[^.;,:]*$/i;

const RUNS_TESTS = /test|spec|jest|mocha|\b(tape?|ava|tox|nox)\b/;
const RUNS_A_PART = / -- | -[tkg] |--(grep|filter|test-name-pattern)|path\/to|::/;
const SPEAKS_OF_A_PART = /\b(single|one|specific|individual|focus(ed)?|e2e|end-to-end)\b/i;

/** The likeliest first: a run of all tests, then of some, then any other check. */
export function testCommandsIn(markdown: string): Mention[] {
  const mentions = sectionsTitled(markdown, /^test(?!imon)/i)
    .flatMap(({ title, lines }) => mentionsIn(lines).map((mention) => ({ ...mention, heading: title })))
    .filter(({ command }) => COMMAND.test(command) && !ONLY_A_NAME.test(command) && !NOT_A_RUN.test(command));
  return mentions.sort((a, b) => unlikeliness(a) - unlikeliness(b));
}

function unlikeliness({ command, context }: Mention): number {
  if (!RUNS_TESTS.test(command)) return 3;
  // A runner's bare name is as often the answer to "which framework?".
  if (!command.includes(' ')) return 1;
  return RUNS_A_PART.test(command) || SPEAKS_OF_A_PART.test(context) ? 2 : 0;
}

function mentionsIn(lines: Line[]): Omit<Mention, 'heading'>[] {
  const mentions: Omit<Mention, 'heading'>[] = [];
  /** What the lines above, in one block, put in front of a command: a `cd`, or an unfinished line. */
  let [folder, unfinished, comment] = ['', '', ''];
  for (const { kind, text } of lines) {
    if (kind !== 'code') [folder, unfinished, comment] = ['', '', ''];
    if (unfinished.length + text.length > MAX_LINE) continue;
    if (kind === 'prose') mentions.push(...(text.includes('`') ? inBackticks(text) : inPlainWords(text)));
    if (kind !== 'code') continue;

    const command = unfinished + tidy(text);
    unfinished = /(\\|&&)$/.test(command) ? `${command.replace(/\s*\\$/, '')} ` : '';
    if (text.trim().startsWith('#')) comment = text;
    else if (/^cd \S+$/.test(command)) folder = `${command} && `;
    else if (!unfinished) {
      mentions.push({ command: folder + command, context: comment + text });
      comment = '';
    }
  }
  return mentions;
}

function inBackticks(text: string): Omit<Mention, 'heading'>[] {
  return [...text.matchAll(/`+([^`]+)`+/g)].flatMap(({ 1: code = '', index }) => {
    const before = text.slice(0, index);
    const context = before.split(/[`.;]/).at(-1) ?? '';
    return SAYS_NOT_TO.test(before) ? [] : [{ command: tidy(code), context }];
  });
}

const BULLET = /^\s*([-*+]|\d+[.)])\s+/;
const LEAD_IN = /^.*?(: |\b[Rr]un (.*? with )?)/;
const ENGLISH = / (before|after|to|from|in|and|when|for|is|runs|must|sure|through|[-–—]) | \(|[,.]( |$)/;

/** With no marks around it, a command starts after "Run" or a label, and ends where English begins. */
function inPlainWords(text: string): Omit<Mention, 'heading'>[] {
  const plain = tidy(text.replace(BULLET, '').replaceAll('**', ''));
  const context = COMMAND.test(plain) ? '' : (LEAD_IN.exec(plain)?.[0] ?? '');
  const [command = ''] = tidy(plain.slice(context.length)).split(ENGLISH);
  return SAYS_NOT_TO.test(context) || !RUNS_TESTS.test(command) ? [] : [{ command, context }];
}

function tidy(line: string): string {
  return line
    .replaceAll('\u00a0', ' ')
    .trim()
    .replace(/^[$>%] /, '')
    .replace(/\s#.*$/, '')
    .trim();
}
