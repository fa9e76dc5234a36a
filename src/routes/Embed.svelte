<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import Arrival from '../components/share/Arrival.svelte';
  import { remembered } from '../components/shell/remembered.svelte';
  import type { Arriving } from '../components/shell/route';
  import { blobOf } from '../harness/log/blob';
  import { fetchArriving } from '../share/link/fetch-shared';
  import { openStore } from '../store/open';
  import Session from './Session.svelte';

  let { arriving }: { arriving: Arriving } = $props();

  // Each view of the post would otherwise store one more copy, and forget what the reader had done.
  const last = remembered(
    `embed.${blobOf(JSON.stringify(untrack(() => arriving))).hash}`,
    (stored) => stored ?? '',
  );
  let id = $state<string>();

  onMount(async () => {
    id = (last.value && (await (await openStore()).getSession(last.value))?.id) || '';
  });
</script>

{#if id}
  <Session {id} fullPage={location.href.replace('#/embed', '#/open')} />
{:else if id === ''}
  <Arrival
    load={() => fetchArriving(arriving)}
    onopen={(opened) => (id = last.value = opened)}
    oncancel={() => location.reload()}
  />
{/if}
