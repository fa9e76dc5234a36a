<script lang="ts">
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { saved } from '../../endpoints/saved.svelte';
  import Button from '../../kit/Button.svelte';
  import { withMod } from '../../kit/keys';
  import Lazy from '../../kit/Lazy.svelte';
  import Spinner from '../../kit/Spinner.svelte';
  import Switch from '../../kit/Switch.svelte';
  import { useWork } from './work.svelte';

  const work = useWork();
  let real = $state(false);
  const mayRun = $derived(!work.busy && (!real || work.model !== undefined));

  function onchange(on: boolean): void {
    const [first] = saved.all;
    work.model = on && first ? { kind: 'endpoint', endpoint: first.id, name: first.model } : undefined;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !withMod(event) || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    if (!event.shiftKey) void work.check();
    else if (mayRun) void work.run();
  }
</script>

<svelte:window {onkeydown} />

<div class="controls row wrap">
  <Switch label="Real model" bind:checked={real} {onchange} />
  {#if real}
    <Lazy load={() => import('../../endpoints/ModelPicker.svelte')}>
      {#snippet children(picker)}
        <picker.default value={work.model} onchange={(choice) => (work.model = choice)} />
      {/snippet}
    </Lazy>
  {/if}
  <span class="grow"></span>
  {#if work.busy}
    <Spinner />
    <Button variant="ghost" icon={Square} onclick={() => work.stop()}>Stop</Button>
  {/if}
  <Button
    icon={Play}
    title="Run your harness (Ctrl-Shift-Enter)"
    disabled={!mayRun}
    onclick={() => work.run()}
  >
    Run
  </Button>
  <Button
    variant="primary"
    icon={ListChecks}
    title="Run the checks, on the scripted model (Ctrl-Enter)"
    disabled={work.busy !== undefined}
    onclick={() => work.check()}
  >
    Check
  </Button>
</div>

<style>
  .controls {
    padding: 0.5rem 0.75rem 0.5rem 1rem;
    border-top: 1px solid var(--border);
    background: var(--surface);
  }
</style>
