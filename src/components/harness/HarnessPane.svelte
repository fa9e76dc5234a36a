<script lang="ts">
  import { settingsOf } from '../../harness/log/tree';
  import type { Settings } from '../../harness/settings';
  import { attempt } from '../kit/toast.svelte';
  import type { PaneProps } from '../session/pane-props';
  import ContextSection from './ContextSection.svelte';
  import McpSection from './McpSection.svelte';
  import NotesSection from './NotesSection.svelte';
  import PolicySection from './PolicySection.svelte';
  import ProjectSection from './ProjectSection.svelte';
  import StoppingSection from './StoppingSection.svelte';
  import ToolsSection from './ToolsSection.svelte';

  let { session, state: current, history, readonly }: PaneProps = $props();

  const stored = $derived(readonly ? settingsOf(history) : current.settings);
  /** Changes on their way to the log. A quick second change must build on the first. */
  let pending = $state.raw<Partial<Settings>[]>([]);
  const settings = $derived<Settings>(Object.assign({}, stored, ...pending));

  async function onchange(change: Partial<Settings>): Promise<void> {
    pending = [...pending, change];
    await attempt(() => session.configure(change));
    pending = pending.filter((other) => other !== change);
  }
</script>

<div class="pane">
  {#if readonly}
    <p class="notice muted small">These are the settings as they stood. They cannot be changed from here.</p>
  {:else if current.running}
    <p class="notice muted small">The mode and rules count at once. Other changes count from the next run.</p>
  {/if}
  <PolicySection {settings} {onchange} {readonly} file={current.project?.policy} tools={current.tools} />
  <ToolsSection {settings} {onchange} {readonly} tools={current.tools} />
  <ContextSection {settings} {onchange} {readonly} />
  <StoppingSection {settings} {onchange} {readonly} />
  <ProjectSection project={current.project} />
  <NotesSection
    {history}
    {readonly}
    record={current.record}
    entries={current.entries}
    onforget={(id) => attempt(() => session.forgetNote(id))}
  />
  <McpSection {settings} {onchange} {readonly} tools={current.tools} warnings={current.warnings} />
</div>

<style>
  .pane {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    font-size: var(--text-sm);
  }

  .notice {
    padding: 0.5rem 1rem;
    border-bottom: 1px solid var(--border);
    background: var(--sunken);
  }
</style>
