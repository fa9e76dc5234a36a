<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import History from '@lucide/svelte/icons/history';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import Upload from '@lucide/svelte/icons/upload';
  import { counted } from '../../common/words';
  import Button from '../components/kit/Button.svelte';
  import Empty from '../components/kit/Empty.svelte';
  import { revealed } from '../components/kit/inert';
  import Menu from '../components/kit/Menu.svelte';
  import { attempt, toast } from '../components/kit/toast.svelte';
  import ImportDialog from '../components/projects/ImportDialog.svelte';
  import NameDialog from '../components/projects/NameDialog.svelte';
  import { pickFiles } from '../components/projects/pick';
  import { saveSessions } from '../components/projects/save';
  import { SessionList, UNDO_MS } from '../components/projects/session-list.svelte';
  import SessionLink from '../components/projects/SessionLink.svelte';
  import StorageCard from '../components/projects/StorageCard.svelte';
  import StorageNotice from '../components/projects/StorageNotice.svelte';
  import { sessionSearch, type Match } from '../share/sessions/search-sessions';
  import { isNamed } from '../store/errors';
  import type { SessionRecord } from '../store/store';

  const list = new SessionList();
  const search = $derived(list.store && sessionSearch(list.store));
  let query = $state('');
  let order = $state<'updated' | 'bytes'>('updated');
  let matches = $state.raw<Match[]>();
  let renaming = $state.raw<SessionRecord>();
  let importing = $state.raw<File>();
  let storage = $state.raw<StorageCard>();

  $effect(() => {
    let current = true;
    const found = search?.(list.sessions?.toSorted((a, b) => b[order] - a[order]) ?? [], query);
    void attempt(() => found?.then((all) => current && (matches = all)));
    return () => (current = false);
  });

  const nameOf = (record: SessionRecord): string => revealed(record.title) || 'Untitled session';

  async function rename(title: string): Promise<void> {
    if (renaming) await list.store?.renameSession(renaming.id, title);
    await list.refresh();
  }

  async function remove(record: SessionRecord): Promise<void> {
    try {
      await list.store?.trashSession(record.id);
    } catch (error) {
      if (!isNamed(error, 'QuotaExceededError')) throw error;
      const run = (): unknown => list.store?.eraseSession(record.id).then(() => storage?.refresh());
      const message = `Storage is so full that deleting “${nameOf(record)}” could not be undone.`;
      return toast(message, { tone: 'warn', action: { label: 'Delete for good', run } });
    }
    const restore = (): unknown => list.store?.restoreSession(record.id).then(() => list.refresh());
    toast(`Deleted “${nameOf(record)}”.`, { action: { label: 'Undo', run: restore } });
    setTimeout(() => attempt(() => list.purge().then(() => storage?.refresh())), UNDO_MS + 100);
    await list.refresh();
  }
</script>

<div class="page">
  <div class="row wrap">
    <h1 class="grow">Sessions</h1>
    <Button icon={Upload} onclick={async () => ([importing] = await pickFiles({}))}>Import</Button>
    <Button icon={Download} disabled={!list.sessions?.length} onclick={() => attempt(saveSessions)}>
      Export all
    </Button>
  </div>
  <StorageNotice />

  {#if list.sessions?.length === 0}
    <div class="card">
      <Empty icon={History} title="No sessions yet">
        Each session is kept in this browser, with its conversation and every version of its files.
        {#snippet actions()}
          <Button variant="primary" href="#/demo">Try the demo</Button>
          <Button href="#/">Open a project</Button>
        {/snippet}
      </Empty>
    </div>
  {:else if matches}
    <div class="stack">
      <div class="row">
        <input
          class="grow"
          type="search"
          aria-label="Search sessions"
          placeholder="Search titles and messages"
          bind:value={query}
        />
        <select aria-label="Order" bind:value={order}>
          <option value="updated">Newest first</option>
          <option value="bytes">Largest first</option>
        </select>
      </div>
      <p class="visually-hidden" role="status">{counted(matches.length, 'session')}</p>
      <ul class="card plain-list" aria-label="Sessions">
        {#each matches as { record, hit } (record.id)}
          <li class="row">
            <SessionLink {record} {hit} withSize />
            <Menu
              label="Actions for {nameOf(record)}"
              icon={Ellipsis}
              items={[
                { label: 'Rename', icon: Pencil, onselect: () => (renaming = record) },
                { label: 'Export', icon: Download, onselect: () => attempt(() => saveSessions(record)) },
                { label: 'Delete', icon: Trash, danger: true, onselect: () => attempt(() => remove(record)) },
              ]}
            />
          </li>
        {:else}
          <li><Empty title="No session has all of those words" /></li>
        {/each}
      </ul>
    </div>
  {/if}

  {#if list.store?.persistent}<StorageCard bind:this={storage} store={list.store} />{/if}
</div>

{#if renaming}
  <NameDialog
    title="Rename session"
    label="Title"
    action="Rename"
    initial={renaming.title}
    onsubmit={rename}
    onclose={() => (renaming = undefined)}
  />
{/if}
{#if importing}<ImportDialog file={importing} onclose={() => (importing = undefined)} />{/if}

<style>
  ul {
    padding: 0.25rem;
  }
  li {
    gap: 0.25rem;
    padding-inline-end: 0.25rem;
  }
</style>
