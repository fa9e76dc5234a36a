import type { Project } from '../harness/project/project';
import type { Tool } from '../harness/tool';
import { bash } from '../tools/bash';
import { calculator } from '../tools/calculator';
import { Jobs } from '../tools/commands/jobs';
import type { Shell } from '../tools/commands/run-command';
import { delegate } from '../tools/delegate';
import { editFile } from '../tools/edit-file';
import { fanOut } from '../tools/fan-out';
import { note } from '../tools/note';
import { readFile } from '../tools/read-file';
import { runTests } from '../tools/run-tests';
import { search } from '../tools/search';
import { searchMemory } from '../tools/search-memory';
import type { StartSubagent } from '../tools/subagents';
import { writeFile } from '../tools/write-file';
import type { ToolInfo } from './session';

export interface ToolParts {
  shell: Shell;
  project(): Promise<Project>;
  pastSessions: Parameters<typeof searchMemory>[0];
  startSubagent: StartSubagent;
  endpoint: { local: boolean };
}

/** Every built-in tool, in the order that the model is shown them. */
export function builtInTools({ shell, project, pastSessions, startSubagent, endpoint }: ToolParts): Tool[] {
  return [
    readFile,
    writeFile,
    editFile,
    bash(shell),
    runTests(shell, async () => (await project()).tests),
    search,
    calculator,
    note,
    searchMemory(pastSessions),
    delegate(startSubagent),
    fanOut(startSubagent, endpoint),
  ];
}

function outsideRun(): never {
  throw new Error('This tool was made only to be listed, and cannot run.');
}

/** Names and descriptions, for the settings. */
export const BUILT_IN_TOOLS: ToolInfo[] = builtInTools({
  shell: { jobs: new Jobs(), hostFor: outsideRun, isListening: outsideRun },
  project: outsideRun,
  pastSessions: outsideRun,
  startSubagent: outsideRun,
  endpoint: { local: false },
}).map(({ name, description }) => ({ name, description }));
