<script lang="ts">
  import { onMount } from 'svelte';
  import { starterFiles } from '../../demo/starter-files';
  import type { Starter } from '../../demo/starters';
  import { createSession } from '../../projects/new-session';
  import { openStore } from '../../store/open';
  import EndpointSettings from '../endpoints/EndpointSettings.svelte';
  import { saved } from '../endpoints/saved.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { defaultRuntime } from '../settings/default-runtime';
  import { openWithMessage, typed } from './first-message';

  /** Makes a session of the starter. If there is a task and no model for it, that is connected first. */
  let { starter, oncancel }: { starter: Starter; oncancel: () => void } = $props();

  let connecting = $state(Boolean(typed.value.trim()) && !saved.default);

  async function open(): Promise<void> {
    connecting = false;
    const opened = await attempt(async () => {
      const { id } = await createSession(await openStore(), {
        project: starter.title,
        origin: 'starter',
        files: starterFiles(starter),
        // Only the embedded runtime has Python.
        settings: { runtime: starter.name === 'python' ? 'embedded' : await defaultRuntime() },
      });
      openWithMessage(id);
    });
    if (!opened) oncancel();
  }

  onMount(() => void (connecting || open()));
</script>

{#if connecting}
  <Dialog title="Connect a model to build it" size="lg" onclose={() => connecting && oncancel()}>
    <div class="stack">
      <div class="task">
        <p class="eyebrow">{starter.title} · sent once a model is connected</p>
        <p class="text">{typed.value}</p>
      </div>
      <EndpointSettings onconnected={open} />
    </div>
    {#snippet actions()}
      <span class="grow muted small">No model yet? Your text is kept.</span>
      <Button size="sm" href="#/example/pizza">Watch a scripted agent</Button>
      <Button size="sm" onclick={open}>Open the starter anyway</Button>
    {/snippet}
  </Dialog>
{/if}

<style>
  .task {
    padding: 0.625rem 0.75rem;
    border-radius: var(--radius-lg);
    background: var(--accent-soft);
  }
  .eyebrow {
    color: var(--accent);
  }
  .text {
    display: -webkit-box;
    overflow: hidden;
    overflow-wrap: anywhere;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  span {
    flex-basis: 12rem;
  }
</style>
