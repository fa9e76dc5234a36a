<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import File from '@lucide/svelte/icons/file';
  import FileSymlink from '@lucide/svelte/icons/file-symlink';
  import { untrack } from 'svelte';
  import { SvelteSet } from 'svelte/reactivity';
  import type { FileTable } from '../../harness/log/files';
  import { folderOf, foldersAbove } from '../../projects/paths';
  import { revealed } from '../kit/inert';
  import { carriesFiles, readDrop, type Dropped } from '../projects/dropped';
  import { filtered, rowsOf, treeOf, type Row } from './tree-rows';

  interface Props {
    files: FileTable;
    query: string;
    /** Paths that differ from the import, and the folders above them. */
    changed: Set<string>;
    /** The row that keys and commands act on. */
    cursor?: string;
    readonly: boolean;
    onopen: (path: string) => void;
    onrename: (path: string) => void;
    ondelete: (path: string) => void;
    onmove: (path: string, folder: string) => void;
    ondropped: (dropped: Promise<Dropped[]>, folder: string) => void;
  }

  let { files, query, changed, cursor = $bindable(), readonly, ...intents }: Props = $props();

  const id = $props.id();
  /** A project this small is shown whole. */
  const FEW = 24;
  const SPARE_ROWS = 6;

  /** The folders that the user has turned away from how they start. */
  const toggled = new SvelteSet<string>();
  /** Settled by the first files there are, so that the tree does not fold up as the project grows. */
  const hasFiles = $derived(files.size > 0);
  const opensByItself = $derived(hasFiles && untrack(() => files.size <= FEW));
  const isOpen = (path: string): boolean => query !== '' || toggled.has(path) !== opensByItself;
  const setOpen = (path: string, open: boolean): unknown =>
    open === opensByItself ? toggled.delete(path) : toggled.add(path);

  const tree = $derived(treeOf(query ? filtered(files, query) : files));
  const rows = $derived(rowsOf(tree, isOpen));
  const at = $derived(rows.findIndex(({ path }) => path === cursor));

  // Only the rows in sight are in the page, so that thousands of files cost no more than a few.
  let viewport: HTMLElement;
  let scrolled = $state(0);
  let height = $state(0);
  let rowHeight = $state(0);
  const first = $derived(Math.max(0, Math.floor(scrolled / (rowHeight || 24)) - SPARE_ROWS));
  const inSight = $derived(rows.slice(first, first + Math.ceil(height / (rowHeight || 24)) + 2 * SPARE_ROWS));

  let dragged: string | undefined;
  let dropTarget = $state<string>();

  $effect(() => {
    const path = cursor;
    untrack(() => path && foldersAbove(path).forEach((folder) => setOpen(folder, true)));
    requestAnimationFrame(() => {
      if (at < 0) return;
      const top = at * rowHeight;
      viewport?.scrollTo({ top: Math.min(top, Math.max(viewport.scrollTop, top + rowHeight - height)) });
    });
  });

  function activate(row: Row): void {
    cursor = row.path;
    if (row.kind === 'folder') setOpen(row.path, !isOpen(row.path));
    else intents.onopen(row.path);
  }

  function onkeydown(event: KeyboardEvent): void {
    const row = rows[at];
    const open = row?.kind === 'folder' && isOpen(row.path);
    const moveTo = (index: number): unknown =>
      (cursor = rows[Math.max(0, Math.min(rows.length - 1, index))]?.path);
    const page = Math.floor(height / rowHeight);
    const keys: Record<string, () => unknown> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      PageDown: () => moveTo(at + page),
      PageUp: () => moveTo(at - page),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length),
      ArrowRight: () => (open ? moveTo(at + 1) : row?.kind === 'folder' && setOpen(row.path, true)),
      ArrowLeft: () =>
        row && (open && !query ? setOpen(row.path, false) : (cursor = folderOf(row.path) || cursor)),
      Enter: () => row && activate(row),
      ' ': () => row && activate(row),
      F2: () => row && !readonly && intents.onrename(row.path),
      Delete: () => row && !readonly && intents.ondelete(row.path),
    };
    if (!keys[event.key] || event.altKey) return;
    event.preventDefault();
    keys[event.key]?.();
  }

  function rowOf({ target }: Event): Row | undefined {
    const index = (target as Element).closest<HTMLElement>('[data-index]')?.dataset.index;
    return index === undefined ? undefined : rows[Number(index)];
  }

  function onclick(event: MouseEvent): void {
    const row = rowOf(event);
    if (row) activate(row);
    else cursor = undefined;
  }

  function folderUnder(event: DragEvent): string {
    const row = rowOf(event);
    return row?.kind === 'folder' ? row.path : folderOf(row?.path ?? '');
  }

  function ondragstart(event: DragEvent): void {
    dragged = rowOf(event)?.path;
    event.dataTransfer?.setData('text/plain', `@${dragged}`);
  }

  function ondragover(event: DragEvent): void {
    if (readonly || !(dragged || carriesFiles(event))) return;
    event.preventDefault();
    dropTarget = folderUnder(event);
  }

  function ondrop(event: DragEvent): void {
    event.preventDefault();
    dropTarget = undefined;
    if (readonly) return;
    if (dragged) intents.onmove(dragged, folderUnder(event));
    else intents.ondropped(readDrop(event), folderUnder(event));
    dragged = undefined;
  }
</script>

<div
  bind:this={viewport}
  bind:clientHeight={height}
  class={['tree', dropTarget === '' && 'target']}
  role="tree"
  aria-label="Files"
  aria-activedescendant={at >= first && at < first + inSight.length ? `${id}-${at}` : undefined}
  tabindex="0"
  onscroll={({ currentTarget }) => (scrolled = currentTarget.scrollTop)}
  ondragleave={() => (dropTarget = undefined)}
  ondragend={() => (dragged = undefined)}
  {onclick}
  {onkeydown}
  {ondragstart}
  {ondragover}
  {ondrop}
>
  <div class="ruler" bind:clientHeight={rowHeight}></div>
  <div class="rows" style:--rows={rows.length} style:--first={first}>
    {#each inSight as { path, name, kind, depth, position, siblings }, offset (path)}
      {const open = $derived(kind === 'folder' ? isOpen(path) : undefined)}
      {const Icon = $derived(
        { file: File, symlink: FileSymlink, folder: open ? ChevronDown : ChevronRight }[kind],
      )}
      <div
        id="{id}-{first + offset}"
        class={['item', 'row', path === dropTarget && 'target']}
        style:--depth={depth}
        role="treeitem"
        aria-level={depth + 1}
        aria-posinset={position}
        aria-setsize={siblings}
        aria-expanded={open}
        aria-selected={path === cursor}
        title={revealed(path)}
        draggable={!readonly}
        data-index={first + offset}
      >
        <Icon />
        <span class="grow truncate">{revealed(name)}</span>
        {#if changed.has(path) && !open}<span class="dot" role="img" aria-label="changed"></span>{/if}
      </div>
    {/each}
  </div>
</div>
{#if rows.length === 0 && query}<p class="none muted small" role="status">No path has that in it.</p>{/if}

<style>
  .tree {
    --row: round(1.5rem, 1px);
    position: relative;
    flex: 1;
    min-height: 0;
    overflow-y: auto;
    outline-offset: -2px;
    font-size: var(--text-sm);
    user-select: none;
  }
  @media (pointer: coarse) {
    .tree {
      --row: round(2rem, 1px);
    }
  }
  .ruler {
    position: absolute;
    height: var(--row);
  }
  .rows {
    height: calc(var(--rows) * var(--row));
    padding: calc(var(--first) * var(--row)) 0.25rem 0;
    overflow-anchor: none;
  }
  .item {
    gap: 0.3125rem;
    height: var(--row);
    padding-inline: calc(0.375rem + min(var(--depth), 10) * 0.75rem) 0.5rem;
    border-radius: var(--radius);
    cursor: pointer;
  }
  .item :global(svg) {
    color: var(--muted);
  }
  .item:hover {
    background: var(--hover);
  }
  .item[aria-selected='true'],
  .target {
    background: var(--accent-soft);
  }
  .dot {
    width: 0.375rem;
    height: 0.375rem;
    border-radius: 50%;
    background: var(--accent);
  }
  .none {
    padding: 0.25rem 0.625rem;
  }
</style>
