<script lang="ts">
  import { counted } from '../../../common/words';
  import type { Streaming } from '../../worker/session';
  import { revealed } from '../kit/inert';
  import Spinner from '../kit/Spinner.svelte';

  let { stream }: { stream: Streaming | undefined } = $props();

  const started = Date.now();
  let now = $state(started);

  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 500);
    return () => clearInterval(timer);
  });

  const words = $derived.by(() => {
    const status = stream?.status;
    if (status?.type === 'call')
      return `Writing a call to ${status.name}: ${counted(status.size, 'character')}`;
    if (stream?.text) return 'Writing';
    if (stream?.reasoning) return `Reasoning: …${stream.reasoning.slice(-70).replace(/\s+/g, ' ')}`;
    if (status?.type === 'progress') return status.text;
    if (status && status.at > now)
      return `Trying again in ${Math.ceil((status.at - now) / 1000)} s. ${status.reason}`;
    return 'Waiting for the model';
  });
  const seconds = $derived(Math.floor((now - started) / 1000));
</script>

<p class="row muted small numeric">
  <Spinner />
  <span class="truncate">{revealed(words)}</span>
  {#if seconds >= 3}<span class="seconds">{seconds} s</span>{/if}
</p>

<style>
  p {
    min-height: 1.5rem;
  }
  .seconds {
    flex: none;
  }
</style>
