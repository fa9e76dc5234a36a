<script lang="ts">
  import FileCode from '@lucide/svelte/icons/file-code';
  import { untrack } from 'svelte';
  import { isWithin } from '../../projects/paths';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';
  import { toast } from '../kit/toast.svelte';
  import type { PaneProps } from '../session/pane-props';
  import { draftsOf } from './drafts.svelte';
  import Explorer from './Explorer.svelte';
  import FileTabs from './FileTabs.svelte';
  import FileView from './FileView.svelte';
  import { withParents } from './tree-rows';
  import Withheld from './Withheld.svelte';
  import { changesAt, filesAt } from './workspace';

  interface Props extends PaneProps {
    /** A new object opens that file. */
    open?: { path: string };
  }

  let { session, state: current, history, readonly, open }: Props = $props();

  const drafts = untrack(() => draftsOf(current.record.id));
  const files = $derived(filesAt(history));
  const changes = $derived(changesAt(history));
  const changed = $derived(withParents(changes.map(({ path }) => path)));

  let tabs = $state.raw([...drafts.keys()]);
  let active = $state<string | undefined>([...drafts.keys()][0]);
  let cursor = $state<string>();
  const views: Record<string, FileView | null> = $state({});

  function show(path: string): void {
    cursor = path;
    if (files.get(path)?.kind === 'folder') return;
    if (!tabs.includes(path)) tabs = [...tabs, path];
    active = path;
  }

  async function close(path: string): Promise<void> {
    await views[`/${path}`]?.save();
    if (drafts.has(path)) {
      active = path;
      return toast(`${revealed(path)} has an edit that is not saved yet.`, { tone: 'warn' });
    }
    const index = tabs.indexOf(path);
    tabs = tabs.filter((other) => other !== path);
    if (active === path) active = tabs[index] ?? tabs.at(-1);
  }

  function onmoved(from: string, to: string): void {
    const renamed = (path: string): string => (isWithin(path, from) ? to + path.slice(from.length) : path);
    for (const [path, draft] of [...drafts]) {
      drafts.delete(path);
      drafts.set(renamed(path), draft);
    }
    tabs = [...new Set(tabs.map(renamed))];
    active &&= renamed(active);
  }

  $effect(() => {
    const path = open?.path.replace(/^(\/workspace|\.)\//, '');
    if (path) untrack(() => show(path));
  });

  $effect(() => {
    void [...drafts];
    const timer = setTimeout(() => drafts.store(), 300);
    return () => clearTimeout(timer);
  });
  $effect(() => () => drafts.store());
</script>

<svelte:window
  onbeforeunload={(event) => drafts.store() || event.preventDefault()}
  onpagehide={() => drafts.store()}
/>

<div class="pane">
  <div class={['split', { editing: tabs.length > 0 }]}>
    <div class="side">
      <Explorer {session} {files} {changed} bind:cursor {readonly} onopen={show} {onmoved} />
      {#if current.record.withheld.length > 0}<Withheld
          {session}
          paths={current.record.withheld}
          {readonly}
        />{/if}
    </div>
    <div class="main">
      {#if tabs.length > 0}
        <FileTabs paths={tabs} {active} unsaved={drafts} onselect={show} onclose={close} />
      {:else if files.size > 0}
        <Empty icon={FileCode} title="Choose a file">
          {readonly
            ? 'These are the files as they stood.'
            : 'Your edits are saved as you leave the editor, and the agent is told of them.'}
        </Empty>
      {:else if current.complete}
        <Empty icon={FileCode} title="No files yet">
          Ask the agent to write some, make one, or drop yours on the tree.
        </Empty>
      {/if}
      <!-- All stay mounted, each with its own undo history and scroll position. -->
      {#each tabs as path (path)}
        <div class="view" hidden={path !== active}>
          <FileView
            bind:this={views[`/${path}`]}
            {session}
            {path}
            record={files.get(path)}
            {drafts}
            {readonly}
          />
        </div>
      {/each}
    </div>
  </div>
</div>

<style>
  .pane,
  .split,
  .side,
  .main,
  .view {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .pane {
    container-type: inline-size;
  }
  .main {
    border-top: 1px solid var(--border);
  }
  .side {
    flex: 3;
  }
  .editing .side {
    flex: 0 0 max(30%, 8rem);
  }
  .main {
    flex: 2;
  }
  @container (min-width: 34rem) {
    .split {
      flex-direction: row;
    }
    .split .side {
      flex: 0 0 clamp(12rem, 30%, 17rem);
    }
    .main {
      border-top: 0;
      border-inline-start: 1px solid var(--border);
    }
  }
</style>
