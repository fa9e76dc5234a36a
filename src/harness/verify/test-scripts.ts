import path from 'path-browserify';
import * as z from 'zod';
import { wildcard } from '../../../common/command-pattern';
import { MAX_JSON_DEPTH, readJson } from '../../../common/json';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { stepsOf } from '../policy/shell/steps';
import { isOption, programOf, type ParsedCommand } from '../policy/shell/word';
import { readText } from '../project/text';

const Names = z.record(z.string(), z.string()).catch({});
const Manifest = z
  .looseObject({ scripts: Names, dependencies: Names, devDependencies: Names })
  .catch({ scripts: {}, dependencies: {}, devDependencies: {} });
export type Manifest = z.infer<typeof Manifest>;

export async function readManifest(files: SandboxFiles, file: string): Promise<Manifest> {
  return Manifest.parse(readJson((await readText(files, file)) ?? '{}', MAX_JSON_DEPTH.fromModel));
}

/** All that a test command runs on its way to the tests. */
export interface TestScripts {
  /** A package's script, or with no `name` a whole file. `text` is undefined for a hook that does not exist. */
  scripts: { file: string; name?: string; text: string | undefined }[];
  commands: ParsedCommand[];
}

const RUNS_SCRIPTS = /^(npm|pnpm|yarn|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx)$/;
const REACHES_PACKAGES =
  /^(cd|turbo|lerna|nx|workspaces?|-ws?|-[rCF]|--(workspaces?|prefix|recursive|filter|dir|cwd)(=.*)?)$/;
/** A program that starts the tests, as opposed to a test or the code under test. */
const LAUNCHER =
  /(^|\/)(scripts|tools)\/[^/]*test[^/]*\.[cm]?[jt]s$|(^|\/)(run[_-]?tests?\.([cm]?[jt]s|py)|manage\.py)$/i;

/**
 * Follows a command through package scripts, their hooks and shell scripts. Where a word might name a script it is
 * taken to, since one script too many only withholds a receipt.
 */
export async function testScriptsOf(
  command: string,
  files: SandboxFiles,
  paths: readonly string[],
): Promise<TestScripts> {
  const found: TestScripts = { scripts: [], commands: [] };
  const packages = paths.filter((each) => path.basename(each) === 'package.json').map(path.dirname);
  const existing = new Set(paths);

  async function add(script: TestScripts['scripts'][number], folder: string, isShell = true): Promise<void> {
    if (found.scripts.some(({ file, name }) => file === script.file && name === script.name)) return;
    found.scripts.push(script);
    if (isShell && script.text) await follow(script.text, folder);
  }

  async function followPackage(words: string[], folder: string): Promise<void> {
    const file = path.join(folder, 'package.json');
    const { scripts } = await readManifest(files, file);
    const wanted = words.map((word) => word.replace(/^(npm|pnpm|yarn):/, '').replace(/^t$/, 'test'));
    for (const main of Object.keys(scripts).filter((name) => wanted.some((word) => wildcard(word, name)))) {
      for (const name of [`pre${main}`, main, `post${main}`])
        await add({ file, name, text: scripts[name] }, folder);
    }
    // It can name another shell for scripts, or switch them off.
    const settings = path.join(folder, '.npmrc');
    const lines = (await readText(files, settings))?.match(
      /^\s*(script-shell|ignore-scripts|node-options).*/gm,
    );
    await add({ file: settings, text: lines?.join('\n') }, folder, false);
  }

  async function follow(source: string, start: string): Promise<void> {
    const commands = stepsOf(source).flatMap((step) => (step.kind === 'command' ? [step.command] : []));
    const moves = commands.some(({ words }) => words.some(({ text }) => REACHES_PACKAGES.test(text)));
    const folders = moves ? [...new Set([start, ...packages])] : [start];
    for (const each of commands) {
      found.commands.push(each);
      const words = each.words.flatMap(({ text }) => text.split(/\s+/));
      const runsScripts =
        words.some((word) => RUNS_SCRIPTS.test(word)) ||
        (programOf(each.words) === 'node' && words.includes('--run'));
      for (const folder of runsScripts ? folders : []) await followPackage(words, folder);

      for (const { text: word } of each.words.filter((word) => !isOption(word))) {
        // A script often finds its neighbours through a variable, as in `$(dirname "$0")/unit.sh`.
        const named = word.includes('$')
          ? paths.filter((file) => file.endsWith('.sh') && path.basename(file) === path.basename(word))
          : folders.map((folder) => path.join(folder, word)).filter((file) => existing.has(file));
        for (const file of named) {
          const text = await readText(files, file);
          const isShell = /\.(ba)?sh$/.test(file) || /^#!.*\b(ba|da|z)?sh\b/.test(text ?? '');
          if (isShell || LAUNCHER.test(file)) await add({ file, text }, start, isShell);
        }
      }
    }
  }

  await follow(command, '.');
  return found;
}
