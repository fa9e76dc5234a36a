<script lang="ts">
  import Scissors from '@lucide/svelte/icons/scissors';
  import type { EntryOf, StopReason } from '../../harness/log/entry';
  import Fix from '../endpoints/Fix.svelte';
  import Banner from '../kit/Banner.svelte';
  import { revealed } from '../kit/inert';
  import Sentence from '../kit/Sentence.svelte';
  import Markdown from '../markdown/Markdown.svelte';
  import Aside from './Aside.svelte';

  let { entry }: { entry: EntryOf<'stop'> } = $props();

  const TITLES: Record<StopReason, string> = {
    done: 'Done.',
    stopped: 'The run was stopped.',
    interrupted: 'The run was interrupted.',
    error: 'The run failed.',
    steps: 'Stopped at the step limit.',
    tokens: 'Stopped at the token budget.',
    cost: 'Stopped at the cost budget.',
    time: 'Stopped at the time budget.',
    looping: 'Stopped, as the agent was going in circles.',
    drift: 'Stopped, as the work drifted from the task.',
    plan: 'Stopped.',
  };

  const tone = $derived(
    entry.reason === 'error' ? 'danger' : entry.reason === 'stopped' ? 'neutral' : 'warn',
  );
</script>

{#if entry.partial}
  <Aside icon={Scissors} text="What had arrived of the reply"><Markdown text={entry.partial} /></Aside>
{/if}
<Banner {tone} title={TITLES[entry.reason]}>
  {#if entry.reason !== 'stopped'}<Sentence text={entry.message ?? ''} />{/if}
  {#if entry.fix}<div class="more"><Fix text={revealed(entry.fix)} /></div>{/if}
  {#if entry.summary}<div class="more"><Markdown text={entry.summary} /></div>{/if}
</Banner>

<style>
  .more {
    margin-top: 0.25rem;
  }
</style>
