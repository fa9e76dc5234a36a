import type { Model } from '../../model/model';
import { instructionsLimit } from '../context/budget';
import type { Pieces, Section } from '../pieces';
import type { Settings } from '../settings';
import type { Tool } from '../tool';
import type { Workspace } from '../workspace';
import type { Project } from '../project/project';
import { promptSections, type PromptFacts } from './sections';

interface PromptParts {
  role: PromptFacts['role'];
  model: Model;
  tools: Tool[];
  workspace: Workspace;
  project(): Promise<Project>;
  settings(): Settings;
}

/** Gathers the facts for the prompt. It is computed again only when the project or the settings change. */
export function computedPrompt(parts: PromptParts): Pieces['prompt'] {
  const { role, model, tools, workspace } = parts;
  const date = new Date().toLocaleDateString('sv');
  let last: { project: Project; settings: Settings; sections: Section[] } | undefined;

  return async () => {
    const project = await parts.project();
    const settings = parts.settings();
    if (last?.project === project && last.settings === settings) return last.sections;

    const sections = promptSections({
      role,
      tools,
      date,
      sandbox: workspace.sandbox.info,
      topLevel: workspace.importedNames,
      instructions: settings.agentsMd ? project.instructions : [],
      instructionsLimit: instructionsLimit(model.info),
      skills: settings.skills ? project.skills : [],
      userInstructions: settings.instructions,
      handWrittenTools: settings.handWrittenTools,
    });
    last = { project, settings, sections };
    return sections;
  };
}
