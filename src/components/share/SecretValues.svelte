<script lang="ts">
  import { listOf, shortened } from '../../../common/words';
  import type { Finding } from '../../share/link/redact';
  import { revealed } from '../kit/inert';
  import Switch from '../kit/Switch.svelte';

  /** `choices` says, by value, whether the sender wants it removed. */
  let { values, choices }: { values: Finding[]; choices: Map<string, boolean> } = $props();

  /** Enough to know a key by. The dialog may be on a projector. */
  const shown = (value: string): string =>
    revealed(value.length > 24 ? `${value.slice(0, 8)}…${value.slice(-4)}` : shortened(value, 24));
</script>

<ul class="plain-list" aria-label="Values that may be secret">
  {#each values as { value, source, removed, places } (value)}
    <li>
      <Switch
        label="Remove {shown(value)}"
        hint={revealed(`${source ?? 'Has the shape of a secret'}. Found in ${listOf(places, 4)}.`)}
        checked={choices.get(value) ?? removed}
        onchange={(checked) => choices.set(value, checked)}
      />
    </li>
  {/each}
</ul>

<style>
  ul {
    display: grid;
    gap: 0.5rem;
    max-height: 12rem;
    padding: 0.5rem 0.625rem;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--sunken);
    overflow-wrap: anywhere;
  }
</style>
