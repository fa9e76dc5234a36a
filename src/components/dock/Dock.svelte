<script lang="ts">
  import Clock from '@lucide/svelte/icons/clock';
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import { lastOf } from '../../harness/log/tree';
  import type { ApprovalAnswer, PlanAnswer } from '../../harness/question';
  import Composer from '../composer/Composer.svelte';
  import { revealed } from '../kit/inert';
  import { attempt } from '../kit/toast.svelte';
  import type { PaletteCommand } from '../palette/command';
  import { useView } from '../session/view.svelte';
  import Approval from './Approval.svelte';
  import DemoGuide from './DemoGuide.svelte';
  import Jobs from './Jobs.svelte';
  import Moment from './Moment.svelte';
  import PlanReview from './PlanReview.svelte';

  /** What lies under the conversation: all that needs the user, and the message box. */
  interface Props {
    commands: PaletteCommand[];
    playing: boolean;
    /** The message box gives way to a question, which then has the Stop button. */
    questionFirst: boolean;
  }

  let { commands, playing, questionFirst }: Props = $props();

  const view = useView();

  const question = $derived(view.writer ? view.state.question : undefined);
  const isDemo = $derived(view.state.record.origin === 'demo' && view.settings.model?.kind === 'scripted');
  const plan = $derived(view.running ? (lastOf(view.branch, 'plan')?.steps ?? []) : []);
  const planAt = $derived(plan.findIndex(({ status }) => status === 'running'));

  const onstop = $derived(questionFirst ? () => attempt(() => view.session.stop()) : undefined);

  function onanswer(answer: ApprovalAnswer | PlanAnswer): void {
    const id = question?.id;
    if (id) void attempt(() => view.session.answer(id, answer));
  }
</script>

<div class={['dock', { questionFirst }]}>
  {#if isDemo}<DemoGuide />{/if}
  {#key question?.id}
    {#if question?.kind === 'approval'}
      <Approval {question} {onanswer} {onstop} />
    {:else if question}
      <PlanReview {question} {onanswer} {onstop} />
    {/if}
  {/key}
  <Jobs />
  {#if planAt >= 0}
    <p class="line row small">
      <ListChecks />
      <span class="muted numeric">Plan, {planAt + 1} of {plan.length}</span>
      <span class="grow truncate">{revealed(plan[planAt]?.title ?? '')}</span>
    </p>
  {/if}
  {#each view.state.queued as text, index (index)}
    <p class="line row small">
      <Clock />
      <span class="muted">Goes in at the next step</span>
      <span class="grow truncate">{revealed(text)}</span>
    </p>
  {/each}
  {#if view.past}<Moment {playing} />{/if}
  {#if view.writer}<div class="composer" hidden={view.past}><Composer {commands} /></div>{/if}
</div>

<style>
  .dock {
    display: flex;
    flex-direction: column;
    gap: 0.5rem;
    width: min(100%, 52rem);
    min-height: 0;
    margin-inline: auto;
    padding: 0.25rem var(--margin) var(--margin);
  }
  .line {
    padding-inline: 0.5rem;
  }
  .questionFirst {
    justify-content: safe end;
    gap: 0.375rem;
    padding-bottom: 0.5rem;
  }
  /* The message box never goes from under someone who is typing. */
  .questionFirst .line,
  .questionFirst .composer:not(:has(:global(textarea:focus:not(:placeholder-shown)))) {
    display: none;
  }
</style>
