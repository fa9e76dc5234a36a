import * as z from 'zod';
import type { SandboxFiles } from '../../sandbox/sandbox';
import { readJsonReply } from '../json-reply';
import { filesOf } from '../log/files';
import type { Log } from '../log/log';
import { readProject } from '../project';
import { readText } from '../project/text';
import type { Project, TestCommand } from '../project/project';
import type { Workspace } from '../workspace';

const Manifest = z.object({ scripts: z.object({ test: z.string() }) });

export interface TestSetup {
  tests: TestCommand;
  /** What the agent did to the package's test script, if anything. */
  script?: 'added' | 'rewritten';
}

/** The test command as the user left it, so that the agent cannot pass by naming an easier one. */
export async function testSetupOf(log: Log, workspace: Workspace, now: Project): Promise<TestSetup> {
  const { files, info } = workspace.sandbox;
  const theirs = filesOf(log.history.filter((entry) => entry.type === 'checkpoint' && entry.by !== 'agent'));
  const asLeft: SandboxFiles = {
    ...files,
    async read(path) {
      const record = theirs.get(path);
      if (record?.kind !== 'file') return record;
      const bytes = await log.readBlob(record.hash);
      return bytes && { kind: 'file', bytes, executable: record.executable };
    },
  };
  const atRoot = [...theirs].flatMap(([path, { kind }]) =>
    kind === 'folder' || path.includes('/') ? [] : [path],
  );
  const { tests } = await readProject(asLeft, atRoot, info.runtime);
  const [before, after] = [await testScriptIn(asLeft), await testScriptIn(files)];
  const script =
    before === after ? undefined : tests.runnable && before !== undefined ? 'rewritten' : 'added';
  return { tests: tests.runnable ? tests : now.tests, script };
}

async function testScriptIn(files: SandboxFiles): Promise<string | undefined> {
  const manifest = readJsonReply((await readText(files, 'package.json')) ?? '', Manifest);
  return manifest.ok ? manifest.value.scripts.test : undefined;
}
