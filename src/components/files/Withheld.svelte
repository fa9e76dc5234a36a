<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { counted } from '../../../common/words';
  import type { Session } from '../../worker/session';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { revealed } from '../kit/inert';
  import { attempt } from '../kit/toast.svelte';

  let { session, paths, readonly }: { session: Session; paths: string[]; readonly: boolean } = $props();

  let open = $state(false);
</script>

<div class="bar">
  <Button variant="ghost" size="sm" icon={KeyRound} onclick={() => (open = true)}>
    {counted(paths.length, 'file')} withheld
  </Button>
</div>

{#if open}
  <Dialog title="Withheld files" onclose={() => (open = false)}>
    <div class="stack">
      <p class="muted">
        These look like secrets, so the sandbox does not have them. Once you admit a file, the agent can read
        it and send it to the model, and it is part of this session's exports for good.
      </p>
      <ul class="plain-list">
        {#each paths as path (path)}
          <li class="row">
            <span class="grow mono">{revealed(path)}</span>
            <Button
              size="sm"
              aria-label="Admit {revealed(path)}"
              disabled={readonly}
              onclick={() => attempt(() => session.admit([path]))}
            >
              Admit
            </Button>
          </li>
        {/each}
      </ul>
    </div>
  </Dialog>
{/if}

<style>
  .bar {
    display: flex;
    align-items: center;
    min-height: 2rem;
    padding-inline: 0.25rem;
    border-top: 1px solid var(--border);
  }
  li {
    padding-block: 0.375rem;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
