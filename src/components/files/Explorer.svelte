<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderPlus from '@lucide/svelte/icons/folder-plus';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import Upload from '@lucide/svelte/icons/upload';
  import type { ComponentProps } from 'svelte';
  import type { FileTable } from '../../harness/log/files';
  import { folderOf, joinPath, nameOf } from '../../projects/paths';
  import { folderOfSources, fromFiles } from '../../projects/source';
  import type { Session } from '../../worker/session';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import Menu from '../kit/Menu.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { Dropped } from '../projects/dropped';
  import NameDialog from '../projects/NameDialog.svelte';
  import { pickFiles } from '../projects/pick';
  import { addFiles, createPath, movePath, removePath } from './file-commands';
  import FileTree from './FileTree.svelte';
  import { firstMatch } from './tree-rows';

  interface Props {
    session: Session;
    files: FileTable;
    changed: Set<string>;
    cursor?: string;
    readonly: boolean;
    onopen: (path: string) => void;
    onmoved: (from: string, to: string) => void;
  }

  let { session, files, changed, cursor = $bindable(), readonly, onopen, onmoved }: Props = $props();

  let query = $state('');
  let naming = $state.raw<Omit<ComponentProps<typeof NameDialog>, 'label' | 'onclose'>>();

  const chosen = $derived(cursor && files.has(cursor) ? cursor : undefined);
  const folder = $derived(chosen && files.get(chosen)?.kind === 'folder' ? chosen : folderOf(chosen ?? ''));
  const chosenName = $derived(revealed(nameOf(chosen ?? '')));

  function askToCreate(kind: 'file' | 'folder'): void {
    const initial = folder && `${folder}/`;
    async function onsubmit(typed: string): Promise<void> {
      cursor = await createPath(session, typed, kind);
      if (kind === 'file') onopen(cursor);
    }
    naming = {
      title: `New ${kind}`,
      action: 'Create',
      initial,
      selection: [initial.length, initial.length],
      onsubmit,
    };
  }

  function askToRename(path: string): void {
    const start = path.length - nameOf(path).length;
    const dot = path.lastIndexOf('.');
    naming = {
      title: 'Rename or move',
      action: 'Rename',
      initial: path,
      selection: [start, dot > start ? dot : path.length],
      onsubmit: (typed) => move(path, typed),
    };
  }

  async function move(from: string, typed: string): Promise<void> {
    cursor = await movePath(session, from, typed);
    onmoved(from, cursor);
  }

  async function addPicked(): Promise<void> {
    const picked = await pickFiles({ multiple: true });
    if (picked.length > 0) await addFiles(session, fromFiles(picked), folder);
  }

  async function addDropped(dropped: Promise<Dropped[]>, into: string): Promise<void> {
    const sources = (await dropped).map(({ source }) => source);
    await addFiles(session, folderOfSources('', sources), into);
  }

  function openFirstMatch({ key }: KeyboardEvent): void {
    const path = key === 'Enter' && query.trim() && firstMatch(files, query.trim());
    if (!path) return;
    cursor = path;
    onopen(path);
  }

  const remove = (path: string): unknown => attempt(() => removePath(session, path));
</script>

<div class="tools row">
  <input
    class="grow"
    type="search"
    aria-label="Find a file"
    placeholder="Find a file"
    bind:value={query}
    onkeydown={openFirstMatch}
  />
  {#if !readonly}
    <Button variant="ghost" size="sm" icon={FilePlus} label="New file" onclick={() => askToCreate('file')} />
    <Menu
      label="File actions"
      size="sm"
      icon={Ellipsis}
      items={[
        { label: 'New folder', icon: FolderPlus, onselect: () => askToCreate('folder') },
        {
          label: 'Add files',
          hint: 'Or drop them on the tree',
          icon: Upload,
          onselect: () => attempt(addPicked),
        },
        {
          label: `Rename ${chosenName}`,
          icon: Pencil,
          disabled: !chosen,
          onselect: () => chosen && askToRename(chosen),
        },
        {
          label: `Delete ${chosenName}`,
          icon: Trash,
          danger: true,
          disabled: !chosen,
          onselect: () => chosen && remove(chosen),
        },
      ]}
    />
  {/if}
</div>
<FileTree
  {files}
  query={query.trim()}
  {changed}
  bind:cursor
  {readonly}
  {onopen}
  onrename={askToRename}
  ondelete={remove}
  onmove={(path, into) => into !== path && attempt(() => move(path, joinPath(into, nameOf(path))))}
  ondropped={(dropped, into) => attempt(() => addDropped(dropped, into))}
/>

{#if naming}<NameDialog {...naming} label="Path" onclose={() => (naming = undefined)} />{/if}

<style>
  .tools {
    flex: none;
    gap: 0.125rem;
    height: 2.25rem;
    padding-inline: 0.375rem 0.25rem;
  }
  input {
    min-height: 1.625rem;
    margin-inline-end: 0.125rem;
    padding-block: 0;
    border-color: transparent;
    background: var(--sunken);
  }
</style>
