<script lang="ts">
  import type { Session, SessionState } from '../../worker/session';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { loadStore } from './load-store';
  import { saveSessions } from './save';

  let { session, state: current }: { session?: Session; state?: SessionState } = $props();
</script>

{#snippet exportButton()}
  {#if session}
    <Button size="sm" onclick={() => attempt(() => saveSessions(session.state.record))}>
      Export session
    </Button>
  {/if}
{/snippet}

{#if session && current?.problem?.kind === 'quota'}
  <Banner tone="danger" title="This browser's storage is full">
    The agent stopped before doing anything that could not be recorded. All that you see here is saved.
    {#snippet actions()}
      {@render exportButton()}
      <Button size="sm" href="#/sessions">Free up space</Button>
      <Button size="sm" onclick={() => attempt(() => session.restart())}>Try again</Button>
    {/snippet}
  </Banner>
{/if}
{#await loadStore() then { notice }}
  {#if notice}<Banner tone="warn" title="Nothing is being saved" actions={exportButton}>{notice}</Banner>{/if}
{/await}
