<script lang="ts">
  import { estimateTokens } from '../../../common/tokens';
  import { counted } from '../../../common/words';
  import type { Project } from '../../harness/project/project';
  import Badge from '../kit/Badge.svelte';
  import Banner from '../kit/Banner.svelte';
  import { revealed } from '../kit/inert';
  import Item from './Item.svelte';
  import Section from './Section.svelte';

  let { project }: { project: Project | undefined } = $props();

  function statusOf({ tests, skills, brokenSkills }: Project): string {
    const warnings = skills.flatMap((skill) => skill.warnings).length + brokenSkills.length;
    const parts = [tests.runnable ? tests.command : 'no tests to run', counted(skills.length, 'skill')];
    return [...parts, ...(warnings > 0 ? [counted(warnings, 'warning')] : [])].join(', ');
  }
</script>

<Section title="Project" status={project ? statusOf(project) : 'Not read yet'}>
  {#if project}
    {const { tests, instructions, skills, brokenSkills } = $derived(project)}
    <h4 class="eyebrow">Test command</h4>
    {#if tests.runnable}
      <div>
        <code>{revealed(tests.command)}</code>
        <p class="muted small">From {tests.source}.</p>
        {#each tests.others as other (other)}<p class="muted small">
            Not taken: <code>{revealed(other)}</code>
          </p>{/each}
      </div>
    {:else}
      <Banner tone="warn" title="Answers will be marked unverified">{tests.reason}</Banner>
    {/if}

    <h4 class="eyebrow">Instructions</h4>
    {#each instructions as { path, text } (path)}
      <details>
        <summary>
          <code>{revealed(path)}</code>
          <span class="muted small">about {counted(estimateTokens(text), 'token')}</span>
        </summary>
        <pre>{revealed(text)}</pre>
      </details>
    {:else}
      <p class="muted small">None. An AGENTS.md or CLAUDE.md gives the model rules for its folder.</p>
    {/each}

    <h4 class="eyebrow">Skills</h4>
    {#if skills.length + brokenSkills.length > 0}
      <ul class="plain-list" aria-label="Skills">
        {#each skills as { name, path, description, warnings } (path)}
          <Item note={revealed(description)} {warnings}>
            <strong>{revealed(name)}</strong> <code class="muted">{revealed(path)}</code>
          </Item>
        {/each}
        {#each brokenSkills as { path, reason }, index (index)}
          <Item warnings={[reason]}>
            <Badge tone="danger">not loaded</Badge> <code>{revealed(path)}</code>
          </Item>
        {/each}
      </ul>
    {:else}
      <p class="muted small">None. A skill is a file at <code>.agents/skills/NAME/SKILL.md</code>.</p>
    {/if}
  {:else}
    <p class="muted small">A project is read once the sandbox has started.</p>
  {/if}
</Section>

<style>
  pre {
    margin-top: 0.375rem;
    padding: 0.5rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
