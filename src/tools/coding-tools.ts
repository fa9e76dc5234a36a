import type { PastSession } from '../harness/memory/recall';
import type { Tool } from '../harness/tool';
import { bash } from './bash';
import { browser } from './browser';
import { calculator } from './calculator';
import { Jobs } from './commands/jobs';
import type { Shell } from './commands/run-command';
import { delegate } from './delegate';
import { editFile } from './edit-file';
import { fanOut } from './fan-out';
import { note } from './note';
import { readFile } from './read-file';
import { runTests } from './run-tests';
import { search } from './search';
import { searchMemory } from './search-memory';
import { writeFile } from './write-file';

export interface CodingToolsOptions extends Partial<Shell> {
  /** What `search_memory` looks through. */
  pastSessions?(): Promise<PastSession[]>;
}

/** Every built-in tool, in the order that the model is shown them. */
export function codingTools({ pastSessions = async () => [], ...given }: CodingToolsOptions = {}): Tool[] {
  const { jobs = new Jobs() } = given;
  const shell: Shell = {
    jobs,
    isListening: (port) => jobs.holds(port),
    ...given,
    // The policy's guards come with every command, whatever else a host adds.
    hostFor: (context) => ({
      mayStart: context.mayStart,
      denyRules: context.denyRules,
      ...given.hostFor?.(context),
    }),
  };
  return [
    readFile,
    writeFile,
    editFile,
    bash(shell),
    runTests(shell),
    search,
    calculator,
    note,
    searchMemory(pastSessions),
    delegate,
    fanOut,
    browser,
  ];
}

/** Names and descriptions, for the settings. */
export const BUILT_IN_TOOLS = codingTools().map(({ name, description }) => ({ name, description }));
