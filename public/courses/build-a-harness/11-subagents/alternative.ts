import type { Tool } from 'tabwright';

// One subagent for each file.
export const tools: Tool[] = [
  {
    name: 'investigate',
    description: 'Have files searched for an answer.',
    parameters: { type: 'object' },
    effect: 'read',
    async run({ question, paths }, host) {
      const findings: string[] = [];
      for (const path of paths) {
        const report = await host.subagent(`Read ${path} first. ${question}`);
        if (!report.finished) throw new Error(`${path} was not searched.`);
        findings.push(`${path}: ${report.answer}`);
      }
      return findings.join('\n');
    },
  },
];
