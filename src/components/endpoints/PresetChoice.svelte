<script lang="ts">
  import { PRESET_IDS, PRESETS, type PresetId } from '../../model/presets';

  let { value, onchange }: { value: PresetId | undefined; onchange: (preset: PresetId) => void } = $props();

  const name = $props.id();
  const GROUPS = { local: 'On your machine', hosted: 'Hosted', other: 'Or' };
</script>

<div role="radiogroup" aria-label="Where the model runs" class="groups">
  {#each Object.entries(GROUPS) as [kind, title] (kind)}
    <div class="group">
      <span class="eyebrow">{title}</span>
      <div class="choices">
        {#each PRESET_IDS.filter((id) => PRESETS[id].kind === kind) as id (id)}
          <label>
            <input type="radio" {name} checked={value === id} onchange={() => onchange(id)} />
            {PRESETS[id].label}
          </label>
        {/each}
      </div>
    </div>
  {/each}
</div>

<style>
  .groups {
    display: grid;
    gap: 0.5rem;
  }
  .group {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.25rem 0.5rem;
  }
  .eyebrow {
    width: 7.5rem;
  }
  .choices {
    display: flex;
    flex: 1 1 20rem;
    flex-wrap: wrap;
    gap: 0.375rem;
  }
  label {
    position: relative;
    display: flex;
    align-items: center;
    min-height: var(--control);
    padding: 0 0.7em;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    font-size: var(--text-sm);
  }
  label:hover {
    background: var(--hover);
  }
  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
    box-shadow: inset 0 0 0 1px var(--accent);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    opacity: 0;
    cursor: pointer;
  }
  @media (forced-colors: active) {
    label:has(:checked) {
      border-width: 3px;
    }
  }
</style>
