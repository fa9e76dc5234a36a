import { instructionsLimit } from '../context/budget';
import type { Pieces, Section } from '../pieces';
import type { Run } from '../run';
import type { Settings } from '../settings';
import type { Project } from '../project/project';
import { promptSections } from './sections';

/** Gathers the facts for the prompt. It is computed again only when the project or the settings change. */
export function computedPrompt(run: Omit<Run, 'pieces'>, currentSettings: () => Settings): Pieces['prompt'] {
  const { subagent, model, tools, workspace } = run;
  const date = new Date().toLocaleDateString('sv');
  let last:
    { project: Project; settings: Settings; withheld: readonly string[]; sections: Section[] } | undefined;

  return async () => {
    const project = await workspace.project();
    const settings = currentSettings();
    const { withheld } = workspace;
    if (last?.project === project && last.settings === settings && last.withheld === withheld)
      return last.sections;

    const sections = promptSections({
      role: subagent ? 'subagent' : 'agent',
      tools,
      date,
      sandbox: workspace.sandbox.info,
      topLevel: workspace.importedNames,
      withheld,
      instructions: settings.agentsMd ? project.instructions : [],
      instructionsLimit: instructionsLimit(model.info),
      skills: settings.skills ? project.skills : [],
      userInstructions: settings.instructions,
      handWrittenTools: settings.handWrittenTools,
    });
    last = { project, settings, withheld, sections };
    return sections;
  };
}
