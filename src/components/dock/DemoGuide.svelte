<script lang="ts">
  import type { ModelChoice } from '../../harness/settings';
  import { demoCaption, isDemoFinished, restartWithOwnModel } from '../../demo/demo';
  import ModelPicker from '../endpoints/ModelPicker.svelte';
  import Button from '../kit/Button.svelte';
  import Sentence from '../kit/Sentence.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { defaultModel, useView } from '../session/view.svelte';
  import { goTo, sessionHref } from '../shell/route';

  const view = useView();

  const moment = $derived(
    view.past ? { ...view.state, history: view.history, question: undefined } : view.state,
  );
  const caption = $derived(demoCaption(moment));
  const finished = $derived(!view.past && isDemoFinished(view.state));

  let choice = $derived(defaultModel());

  async function restart(model: ModelChoice): Promise<void> {
    goTo(sessionHref(await restartWithOwnModel(view.session, model)));
  }
</script>

{#if caption || finished}
  <section class="guide" aria-label="Demo guide">
    <div class={['caption', { finished }]} aria-live="polite">
      {#if caption}
        <span class="eyebrow">{caption.part}</span>
        <Sentence text={caption.text} />
      {/if}
    </div>
    {#if finished}
      <div class="offer row wrap">
        <strong class="invite">Now try this project with your own model.</strong>
        <ModelPicker value={choice} onchange={(chosen) => (choice = chosen)} />
        {#if choice}<Button variant="primary" onclick={() => attempt(() => choice && restart(choice))}>
            Start
          </Button>{/if}
      </div>
    {/if}
  </section>
{/if}

<style>
  .guide {
    flex: none;
    padding: 0.5rem 0.75rem;
    border-radius: var(--radius-lg);
    background: var(--accent-soft);
    font-size: var(--text-sm);
  }
  .eyebrow {
    margin-right: 0.25rem;
    color: var(--accent);
  }
  .offer {
    padding-block: 0.375rem 0.125rem;
  }
  .invite {
    flex: 1 1 9rem;
  }
  /* On a phone held sideways, the caption would cover the answer that it speaks of. */
  @container session (height < 26rem) {
    .caption.finished {
      display: none;
    }
  }
</style>
