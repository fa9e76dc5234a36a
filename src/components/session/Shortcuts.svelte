<script lang="ts">
  import Dialog from '../kit/Dialog.svelte';
  import { MOD } from '../kit/keys';

  let { onclose }: { onclose: () => void } = $props();

  const SHORTCUTS = {
    'Find a command, file or step': `${MOD} K`,
    'Write a message': '/',
    'Send it': 'Enter',
    'Start a new line': 'Shift Enter',
    'Stop the run, from the message box': 'Esc',
    'Allow once': `${MOD} Enter`,
    'Allow for this session': `${MOD} Shift Enter`,
    Deny: `${MOD} Backspace`,
    'Previous step': '[',
    'Next step': ']',
    'Back to now': 'Esc',
    'Show this list': '?',
  };
</script>

<Dialog title="Keyboard shortcuts" {onclose}>
  <dl class="stack">
    {#each Object.entries(SHORTCUTS) as [what, keys] (what)}
      <div class="row">
        <dt class="grow">{what}</dt>
        <dd><kbd>{keys}</kbd></dd>
      </div>
    {/each}
  </dl>
</Dialog>

<style>
  dl {
    gap: 0.375rem;
  }
</style>
