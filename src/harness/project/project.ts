import type { PolicyFile } from '../policy/policy-file';

export interface Instructions {
  /** The AGENTS.md or CLAUDE.md. It governs its own folder and all below. */
  path: string;
  text: string;
}

export interface Skill {
  name: string;
  description: string;
  path: string;
  /** Where it departs from the format. */
  warnings: string[];
}

export type TestCommand =
  /** `source` says where it was found, and `others` what else could have been meant. */
  { runnable: true; command: string; source: string; others: string[] } | { runnable: false; reason: string };

/** What the harness learns from a project's own files. */
export interface Project {
  /** Outermost first. */
  instructions: Instructions[];
  skills: Skill[];
  brokenSkills: { path: string; reason: string }[];
  tests: TestCommand;
  /** Its policy.json, for showing. The policy reads the file for itself. */
  policy?: PolicyFile;
}
