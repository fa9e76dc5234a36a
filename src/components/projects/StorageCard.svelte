<script lang="ts">
  import { formatBytes } from '../../../common/words';
  import type { Store } from '../../store/store';
  import Button from '../kit/Button.svelte';
  import { attempt, toast } from '../kit/toast.svelte';
  import { askToKeepStorage, storageStatus, type StorageStatus } from './eviction';

  let { store }: { store: Store } = $props();

  let status = $state.raw<StorageStatus>();

  export async function refresh(): Promise<void> {
    status = await storageStatus();
  }

  async function askToKeep(): Promise<void> {
    if (!(await askToKeepStorage())) {
      toast('The browser declined. Bookmarking or installing this site often changes its mind.', {
        tone: 'warn',
      });
    }
    await refresh();
  }

  async function clearPackages(): Promise<void> {
    await store.clearPackages();
    toast('Cleared. Packages that a session has installed are still there.');
    await refresh();
  }

  void refresh();
</script>

{#if status}
  <section class="card stack" aria-labelledby="storage">
    <div class="row wrap">
      <h2 id="storage" class="grow">Storage</h2>
      {#if status.usage !== undefined && status.quota}
        <span class="muted small numeric">
          {formatBytes(status.usage)} of {formatBytes(status.quota)} used
        </span>
      {/if}
    </div>
    <p class="muted">
      {#if status.kept}
        The browser has agreed to keep these sessions until you clear this site's data.
      {:else}
        The browser may clear these sessions when the disk runs low, and Safari does after seven days without
        a visit. Export what you want to keep.
      {/if}
    </p>
    <div class="row wrap">
      {#if status.canAsk && !status.kept}<Button onclick={askToKeep}>
          Ask the browser to keep them
        </Button>{/if}
      <Button onclick={() => attempt(clearPackages)}>Clear the package cache</Button>
    </div>
  </section>
{/if}

<style>
  h2 {
    font-size: var(--text-md);
  }
</style>
