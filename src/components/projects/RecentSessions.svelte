<script lang="ts">
  import { SessionList } from './session-list.svelte';
  import SessionLink from './SessionLink.svelte';
  import StorageNotice from './StorageNotice.svelte';

  const SHOWN = 4;
  const list = new SessionList();
</script>

<StorageNotice />
{#if list.sessions?.length}
  <section class="stack" aria-labelledby="recent-sessions">
    <div class="row">
      <h2 id="recent-sessions" class="eyebrow grow">Recent sessions</h2>
      <a class="small" href="#/sessions">All sessions</a>
    </div>
    <ul class="card plain-list">
      {#each list.sessions.slice(0, SHOWN) as record (record.id)}
        <li class="row"><SessionLink {record} /></li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  section {
    gap: 0.5rem;
  }
  ul {
    padding: 0.25rem;
  }
</style>
