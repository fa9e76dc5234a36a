<script lang="ts">
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';

  let { playing }: { playing: boolean } = $props();

  const view = useView();
  const step = $derived(view.step);
</script>

<section class="moment row wrap" aria-label="An earlier moment">
  <p class="words">
    <strong class="numeric">
      {playing ? 'Replaying' : 'Looking at'}
      {step ? `step ${step.number}` : 'the start'}.
    </strong>
    <span class="small">
      {#if playing}Nothing runs, and no model is called.{:else}Every pane shows that moment.{/if}
      {#if view.running}The run goes on meanwhile.{/if}
    </span>
  </p>
  {#if step && !playing}
    <span class="inspect">
      <Button size="sm" onclick={() => view.show('inspector')}>What the model saw</Button>
    </span>
  {/if}
  {#if step && view.writer && !playing}
    <Button
      icon={GitBranch}
      title="Puts files and conversation back to just before this step. The present branch stays."
      onclick={() => attempt(() => view.rewindBefore(step.request))}
    >
      Rewind to here
    </Button>
  {/if}
  <Button variant="primary" onclick={() => view.choose(undefined)}>Back to now</Button>
</section>

<style>
  .moment {
    flex: none;
    padding: 0.625rem 0.75rem;
    border: 1px solid color-mix(in srgb, var(--accent) 30%, transparent);
    border-radius: var(--radius-lg);
    background: var(--accent-soft);
  }
  .words {
    display: flex;
    flex: 1 1 13rem;
    flex-direction: column;
  }
  .inspect {
    display: none;
  }
  /* Only here is the inspector not already beside the conversation. */
  @container session (width < 50rem) {
    .words {
      flex-basis: 10rem;
    }
    .inspect {
      display: block;
    }
  }
</style>
