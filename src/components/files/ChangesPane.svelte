<script lang="ts">
  import FileDiffIcon from '@lucide/svelte/icons/file-diff';
  import FolderSync from '@lucide/svelte/icons/folder-sync';
  import Undo from '@lucide/svelte/icons/undo-2';
  import { counted } from '../../../common/words';
  import { reverted, type Change } from '../../projects/changes';
  import { openStore } from '../../store/open';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { PaneProps } from '../session/pane-props';
  import ChangeList from './ChangeList.svelte';
  import ExportMenu from './ExportMenu.svelte';
  import { editWithUndo } from './file-commands';
  import { changesAt, filesAt } from './workspace';

  let { session, state: current, history, readonly }: PaneProps = $props();

  const changes = $derived(changesAt(history));
  const id = $derived(current.record.id);
  const link = $derived(folderLinkOf(id));
  let writing = $state(false);

  async function folderLinkOf(sessionId: string): Promise<{ handle: { name: string } } | undefined> {
    return (await openStore()).readFolderLink(sessionId).catch(() => undefined);
  }

  async function revert(change: Change): Promise<void> {
    const edits = await reverted(change, filesAt(history), session.readBlob);
    await editWithUndo(session, edits, `Reverted ${revealed(change.path)}.`);
  }
</script>

<div class="bar row wrap">
  <h3 class="grow">{changes.length > 0 ? counted(changes.length, 'file') : 'Nothing'} changed</h3>
  {#await link then folder}
    {#if folder && !readonly}
      <Button size="sm" icon={FolderSync} onclick={() => (writing = true)}>Write to folder</Button>
    {/if}
  {/await}
  <ExportMenu {session} {history} labelled />
</div>
<div class="list">
  {#if changes.length > 0}
    <ChangeList {changes} readBlob={session.readBlob}>
      {#snippet actions(change)}
        {#if !readonly}
          <Button
            variant="ghost"
            size="sm"
            icon={Undo}
            aria-label="Revert {revealed(change.path)}"
            onclick={() => attempt(() => revert(change))}
          >
            Revert
          </Button>
        {/if}
      {/snippet}
    </ChangeList>
  {:else}
    <Empty icon={FileDiffIcon} title="The files are as you opened them">
      Every change shows here, whether an edit or a command made it.
    </Empty>
  {/if}
</div>

{#if writing}
  <Lazy load={() => import('./WriteBackDialog.svelte')}>
    {#snippet children(dialog)}<dialog.default {session} onclose={() => (writing = false)} />{/snippet}
  </Lazy>
{/if}

<style>
  .bar {
    flex: none;
    gap: 0.25rem;
    min-height: 2.25rem;
    padding: 0.25rem 0.25rem 0.25rem 0.75rem;
    border-bottom: 1px solid var(--border);
  }
  h3 {
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }
  .list {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    padding: 0.75rem;
    overflow-y: auto;
  }
</style>
