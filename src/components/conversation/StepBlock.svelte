<script lang="ts">
  import Brain from '@lucide/svelte/icons/brain';
  import Cog from '@lucide/svelte/icons/cog';
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import Scissors from '@lucide/svelte/icons/scissors';
  import Unplug from '@lucide/svelte/icons/unplug';
  import Markdown from '../markdown/Markdown.svelte';
  import { useView } from '../session/view.svelte';
  import Aside from './Aside.svelte';
  import StreamStatus from './StreamStatus.svelte';
  import ToolCard from './ToolCard.svelte';
  import type { StepRow } from './transcript';
  import { someOf } from './words';

  let { row, live }: { row: StepRow; live: boolean } = $props();

  const view = useView();

  const ERRANDS = {
    compact: 'The harness asked the model to summarize the earlier work',
    digest: 'The harness asked the model to shorten a long result',
    distil: 'The harness asked the model for a note on this answer',
    drift: 'The harness asked the model whether the work has drifted from the task',
    plan: 'The harness asked the model for a plan',
  };
  const ENDINGS = {
    length: 'The reply reached the output limit, and was cut off',
    runaway: 'The reply went on and on, so the harness ended it',
    malformed: 'The reply held a tool call that could not be read, so nothing was run',
  };

  const { request, reply } = $derived(row.step);
  const arriving = $derived(live && !reply && request === view.steps.at(-1)?.request);
  const stream = $derived(
    arriving && view.state.streaming?.request === request.id ? view.state.streaming : undefined,
  );
  const text = $derived((reply ?? stream)?.text ?? '');
  const reasoning = $derived((reply ?? stream)?.reasoning ?? '');

  /** An edit's own card already names its file. */
  const alsoChanged = $derived(
    [...new Set(row.changed)].filter(
      (path) => !row.calls.some(({ result }) => result?.details.diff && result.details.path === path),
    ),
  );
</script>

{#if request.purpose !== 'step'}
  <Aside icon={Cog} text={ERRANDS[request.purpose]}><Markdown {text} growing={arriving} /></Aside>
{:else}
  {#if reasoning}
    <Aside icon={Brain} text="Reasoning"><Markdown text={reasoning} growing={arriving} /></Aside>
  {/if}
  {#if text.trim()}<Markdown {text} growing={arriving} />{/if}
{/if}
{#each row.calls as call, index (index)}<ToolCard {call} {live} />{/each}
{#if alsoChanged.length > 0}<Aside icon={FileDiff} text="Changed {someOf(alsoChanged)}" />{/if}

{#if arriving}
  <StreamStatus {stream} />
{:else if !reply}
  <Aside icon={Unplug} text="No reply came" />
{:else if reply.finish !== 'stop'}
  <Aside icon={Scissors} text={ENDINGS[reply.finish]} />
{:else if !text.trim() && row.calls.length === 0}
  <Aside icon={Unplug} text="The reply was empty" />
{/if}
