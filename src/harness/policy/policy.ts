import type { Rule, Verdict } from './rule';

/** What a call would do, as far as that can be known before it runs. */
export interface Action {
  tool: string;
  /**
   * 'read' changes nothing in the workspace; 'edit' writes `paths`; 'command' and 'tests' run `command`;
   * 'external' leaves the sandbox, as an MCP call or a package download does.
   */
  effect: 'read' | 'edit' | 'command' | 'tests' | 'external';
  /** Relative to the workspace: the path as given, and where its symlinks lead if that differs. */
  paths?: string[];
  command?: string;
  /** It acts on a web page, and only reads `paths`. `leak` says why that page could reach the network. */
  page?: { leak?: string };
  /** For the person asked: a unified diff, or else a line of text. */
  diff?: string;
  summary?: string;
}

export interface Decision {
  verdict: Verdict;
  /** A sentence for the user and the model. */
  reason: string;
  /** The rule that decided, where the mode alone did not. */
  rule?: Rule;
  /** With 'ask': the rules that "allow for this session" would add. Absent, that answer is not offered. */
  grant?: Rule[];
}

export type Policy = (action: Action) => Decision | Promise<Decision>;
