import * as z from 'zod';
import { messageOf } from '../../../common/errors';
import type { Runtime, SandboxFiles } from '../../sandbox/sandbox';
import { pythonCommandOf } from '../policy/shell/python';
import { stepsOf } from '../policy/shell/steps';
import { programOf } from '../policy/shell/word';
import type { Instructions, TestCommand } from './project';
import { findPythonTests, isPythonProject } from './python';
import { testCommandsIn } from './testing-section';
import { readText } from './text';

/** Files at the root that mark a project in a language that no runtime here has. */
export const OTHER_LANGUAGES = new Map([
  ['go.mod', 'Go'],
  ['cargo.toml', 'Rust'],
  ['pom.xml', 'Java'],
  ['gemfile', 'Ruby'],
  ['composer.json', 'PHP'],
]);

const OTHER_TOOLCHAINS = /^(go|cargo|mvnw?|gradlew?|dotnet|bundle|rake|rspec|composer|phpunit|mix|bun|deno)$/;
/** What these wrap is often the package's own test script, or pytest, which can run. */
const TASK_RUNNERS = /^(make|just|docker|tox|nox|hatch|pdm|pipenv)$/;
const BROWSER_RUNNERS = /^(playwright|cypress|karma)$/;

const Package = z.object({ scripts: z.object({ test: z.string().optional() }).nullish() });

export interface Sources {
  files: SandboxFiles;
  paths: string[];
  instructions: Instructions[];
  runtime: Runtime;
}

/** The command under the Testing heading of the root's instructions, or else the package's test script, or else Python's tests. */
export async function findTestCommand({
  files,
  paths,
  instructions,
  runtime,
}: Sources): Promise<TestCommand> {
  const script = await readTestScript(files);
  const root = instructions.find(({ path }) => !path.includes('/'));
  const mentions = testCommandsIn(root?.text ?? '');
  const hasScript = 'command' in script;
  const python = hasScript ? undefined : await findPythonTests(files, paths);
  const taken = mentions.find(
    ({ command }) => !((hasScript || python) && programsIn(command).some((each) => TASK_RUNNERS.test(each))),
  );

  const command = taken?.command ?? (hasScript ? 'npm test' : python?.command);
  if (!command)
    return { runnable: false, reason: languageReason(paths) ?? ('missing' in script ? script.missing : '') };

  const runsScript = /^(npm|pnpm|yarn)( run)? test$/.test(command);
  if (runsScript && 'missing' in script) return { runnable: false, reason: script.missing };
  const reason =
    obstacle(command, runtime) ?? (runsScript && hasScript ? obstacle(script.command, runtime) : undefined);
  if (reason) return { runnable: false, reason };

  const source = taken
    ? `${root?.path}, under “${taken.heading}”`
    : (python?.source ?? 'the test script in package.json');
  const others = [...new Set(mentions.map((each) => each.command))].filter((other) => other !== command);
  return { runnable: true, command, source, others };
}

async function readTestScript(files: SandboxFiles): Promise<{ command: string } | { missing: string }> {
  const text = await readText(files, 'package.json');
  const advice = 'Add a test script to package.json, or name a command under a Testing heading in AGENTS.md.';
  try {
    const command = Package.safeParse(JSON.parse(text ?? '{}')).data?.scripts?.test?.trim();
    if (!command) return { missing: `This project has no test command. ${advice}` };
    if (command.includes('no test specified'))
      return { missing: `The test script is npm’s placeholder. ${advice}` };
    return { command };
  } catch (error) {
    return {
      missing: `package.json is not valid JSON, so its test script cannot be read: ${messageOf(error)}`,
    };
  }
}

/** Why a run of this command could not happen here, or would prove nothing. */
function obstacle(command: string, runtime: Runtime): string | undefined {
  const programs = programsIn(command);
  const absent = programs.find(
    (each) =>
      [OTHER_TOOLCHAINS, TASK_RUNNERS, BROWSER_RUNNERS].some((kind) => kind.test(each)) ||
      (runtime !== 'embedded' && pythonCommandOf([each])),
  );
  const place = runtime === 'embedded' ? 'the embedded runtime' : 'a WebContainer';
  if (absent) return `The test command \`${command}\` needs ${absent}, which cannot run in ${place}.`;
  const onlyTalks = programs.every((each) => /^(echo|true|exit|:)$/.test(each));
  if (onlyTalks || /(\|\||;)\s*(true|:|exit 0|echo [^;&|]*)$/.test(command)) {
    return `The test command \`${command}\` ends the same whatever the code does, so a run proves nothing.`;
  }
  return undefined;
}

function programsIn(command: string): string[] {
  return stepsOf(command).flatMap((step) => {
    if (step.kind === 'redirect') return [];
    return step.kind === 'command' ? programOf(step.command.words) : step.text;
  });
}

function languageReason(paths: string[]): string | undefined {
  if (paths.includes('package.json')) return undefined;
  const language = paths.map((path) => OTHER_LANGUAGES.get(path.toLowerCase())).find(Boolean);
  if (language)
    return `This is a ${language} project, and only JavaScript, TypeScript and Python tests can run here.`;
  if (!isPythonProject(paths)) return undefined;
  return 'This project has no tests. Add a test_*.py file, or name a command under a Testing heading in AGENTS.md.';
}
