<script lang="ts">
  import type { Settings } from '../../harness/settings';
  import { BUILT_IN_TOOLS } from '../../tools/coding-tools';
  import { SCRIPTED, STALE_TOOLS } from '../../workshop/lab/presets';
  import type { Side, SideIndex } from '../../workshop/lab/records';
  import ModelPicker from '../endpoints/ModelPicker.svelte';
  import NumberSetting from '../harness/NumberSetting.svelte';
  import Button from '../kit/Button.svelte';
  import Field from '../kit/Field.svelte';
  import Switch from '../kit/Switch.svelte';
  import { isScripted, letterOf } from './figures';
  import Mark from './Mark.svelte';

  let { index, side, onchange }: { index: SideIndex; side: Side; onchange: (side: Side) => void } = $props();

  const SWITCHES = [
    ['verify', 'Require a passing test run'],
    ['compaction', 'Compaction'],
    ['loopGuard', 'Loop guard'],
    ['driftGuard', 'Drift guard'],
  ] as const;

  const { settings } = $derived(side);
  const { handWrittenTools, instructions, toolsOff } = $derived(settings);

  function set(change: Partial<Settings>): void {
    onchange({ ...side, settings: { ...settings, ...change } });
  }

  function setTool(name: string, on: boolean): void {
    set({ toolsOff: on ? toolsOff.filter((other) => other !== name) : [...toolsOff, name] });
  }
</script>

<div class="card stack" role="group" aria-label="Side {letterOf(index)}">
  <div class="row">
    <Mark side={index} /><strong>{letterOf(index)}</strong>
    <input
      class="grow"
      aria-label="Name"
      maxlength="60"
      value={side.name}
      onchange={({ currentTarget }) => onchange({ ...side, name: currentTarget.value.trim() || 'Unnamed' })}
    />
  </div>
  <div class="row wrap">
    <span class="small muted">Model</span>
    <ModelPicker value={settings.model} onchange={(model) => set({ model })} />
    {#if !isScripted(side)}
      <Button size="sm" variant="ghost" onclick={() => set({ model: SCRIPTED })}>
        Use the scripted model
      </Button>
    {/if}
  </div>

  <Switch
    label="Write the tools section by hand"
    hint="Otherwise it is computed from the tools that exist."
    checked={handWrittenTools !== undefined}
    onchange={(on) => set({ handWrittenTools: on ? STALE_TOOLS : undefined })}
  />
  {#if handWrittenTools !== undefined}
    <textarea
      class="mono"
      aria-label="Tools section"
      rows="4"
      value={handWrittenTools}
      onchange={({ currentTarget }) => set({ handWrittenTools: currentTarget.value })}></textarea>
  {/if}
  <Field label="Instructions">
    <textarea
      rows="2"
      placeholder="None"
      value={instructions}
      onchange={({ currentTarget }) => set({ instructions: currentTarget.value })}></textarea>
  </Field>

  <details>
    <summary class="small">More settings</summary>
    <div class="stack">
      {#each SWITCHES as [name, label] (name)}
        <Switch {label} checked={settings[name]} onchange={(on) => set({ [name]: on })} />
      {/each}
      <Switch
        label="Curated context"
        checked={settings.context === 'curated'}
        onchange={(on) => set({ context: on ? 'curated' : 'full' })}
      />
      <NumberSetting
        name="maxSteps"
        label="Steps"
        hint="The most in one run."
        expected="a whole number above 0"
        {settings}
        onchange={set}
      />
      <fieldset class="row wrap small">
        <legend class="eyebrow">Tools</legend>
        {#each BUILT_IN_TOOLS as { name } (name)}
          <label class="tool mono">
            <input
              type="checkbox"
              checked={!toolsOff.includes(name)}
              onchange={({ currentTarget }) => setTool(name, currentTarget.checked)}
            />{name}
          </label>
        {/each}
      </fieldset>
    </div>
  </details>
</div>

<style>
  textarea.mono {
    font-size: var(--text-xs);
  }
  details > .stack {
    margin-top: 0.75rem;
  }
  legend {
    padding: 0 0 0.25rem;
  }
  .tool {
    display: flex;
    align-items: center;
    gap: 0.125rem;
  }
</style>
