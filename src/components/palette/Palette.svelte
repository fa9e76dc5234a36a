<script lang="ts">
  import { indexAfterKey } from '../kit/arrows';
  import { modal } from '../kit/modal';
  import { attempt } from '../kit/toast.svelte';
  import { search, type PaletteCommand } from './command';
  import Options from './Options.svelte';

  let { commands, onclose }: { commands: PaletteCommand[]; onclose: () => void } = $props();

  const id = $props.id();
  let query = $state('');
  let active = $state(0);
  const found = $derived(search(commands, query, ({ title }) => title, 50));

  function run(index: number): void {
    const command = found[index];
    if (!command) return;
    onclose();
    void attempt(() => command.run(''));
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Enter') run(active);
    else if (event.key.startsWith('Arrow')) {
      const next = indexAfterKey(event.key, active, found.length, 'vertical');
      if (next === undefined) return;
      active = next;
    } else return;
    event.preventDefault();
  }
</script>

<dialog
  aria-label="Commands"
  {onclose}
  onclick={({ target, currentTarget }) => target === currentTarget && onclose()}
  {@attach modal}
>
  <input
    role="combobox"
    aria-label="Find a command, file or step"
    placeholder="Find a command, file or step"
    aria-controls={id}
    aria-expanded={found.length > 0}
    aria-activedescendant={found.length > 0 ? `${id}-${active}` : undefined}
    autocomplete="off"
    spellcheck="false"
    bind:value={query}
    oninput={() => (active = 0)}
    {onkeydown}
  />
  {#if found.length > 0}
    <Options {id} label="Matches" options={found} bind:active onpick={run} />
  {:else}
    <p class="muted" role="status">Nothing matches.</p>
  {/if}
</dialog>

<style>
  dialog {
    width: min(36rem, 100vw - 1rem);
    max-width: none;
    margin-top: 12dvh;
    padding: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
  }
  dialog::backdrop {
    background: #0005;
  }
  input,
  p {
    padding: 0.75rem 0.875rem;
  }
  input {
    width: 100%;
    border-width: 0 0 1px;
    border-color: var(--border);
    border-radius: 0;
    outline: none;
    font-size: 1rem;
  }
</style>
