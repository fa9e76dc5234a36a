import * as z from 'zod';
import { readJsonReply } from '../json-reply';
import type { Project } from '../prompt/project';
import type { Workspace } from '../workspace';
import type { TestSetup } from './receipt';

const Manifest = z.object({ scripts: z.object({ test: z.string() }) });

/** The test command is taken at the start of a run, so that the agent cannot pass by naming an easier one. */
export async function watchTestSetup(parts: {
  workspace: Workspace;
  project(): Promise<Project>;
}): Promise<() => Promise<TestSetup>> {
  const read = async (): Promise<{ tests: Project['tests']; script: string | undefined }> => {
    const node = await parts.workspace.sandbox.files.read('package.json');
    const manifest = readJsonReply(
      node?.kind === 'file' ? new TextDecoder().decode(node.bytes) : '',
      Manifest,
    );
    return {
      tests: (await parts.project()).tests,
      script: manifest.ok ? manifest.value.scripts.test : undefined,
    };
  };

  const atStart = await read();
  return async () => {
    const now = await read();
    return {
      tests: atStart.tests.runnable ? atStart.tests : now.tests,
      scriptChanged: now.script !== atStart.script,
    };
  };
}
