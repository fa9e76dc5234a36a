<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { plainOutput, revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';

  const view = useView();

  const running = $derived(view.state.jobs.filter(({ exitCode }) => exitCode === undefined));
  let watched = $state<number>();
  let output = $state('');
  const job = $derived(view.state.jobs.find(({ id }) => id === watched));

  $effect(() => {
    if (watched === undefined) return;
    const id = watched;
    const read = async (): Promise<void> => {
      if (!(await attempt(async () => (output = await view.session.readJob(id))))) watched = undefined;
    };
    output = '';
    void read();
    const timer = setInterval(read, 700);
    return () => clearInterval(timer);
  });
</script>

{#if running.length > 0}
  <ul class="plain-list small" aria-label="Background jobs">
    {#each running as { id, command } (id)}
      <li class="row">
        <Activity />
        <span class="muted">Job {id}</span>
        <code class="grow truncate">{revealed(command)}</code>
        <Button variant="ghost" size="sm" onclick={() => (watched = id)}>Output</Button>
        <Button variant="ghost" size="sm" onclick={() => attempt(() => view.session.killJob(id))}>End</Button>
      </li>
    {/each}
  </ul>
{/if}

{#if job}
  <Dialog title="Job {job.id}" size="lg" onclose={() => (watched = undefined)}>
    <p class="muted small">
      <code>{revealed(job.command)}</code>
      {job.exitCode === undefined ? 'is running.' : `ended with code ${job.exitCode}.`}
    </p>
    <div class="output"><Output text={plainOutput(output) || '(no output yet)'} follow /></div>
  </Dialog>
{/if}

<style>
  ul {
    flex: none;
    max-height: 5rem;
    padding-left: 0.5rem;
    overflow: auto;
  }
  .output {
    --output-height: 60dvh;
    margin-top: 0.5rem;
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
