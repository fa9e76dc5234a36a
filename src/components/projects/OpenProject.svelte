<script lang="ts">
  import FileArchive from '@lucide/svelte/icons/file-archive';
  import FilePlus from '@lucide/svelte/icons/file-plus';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { LIMITS } from '../../sandbox/sandbox';
  import type { Offer } from '../../projects/open-project';
  import { folderOfSources } from '../../projects/source';
  import Button from '../kit/Button.svelte';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { goTo, sessionHref } from '../shell/route';
  import { carriesFiles, readDrop, type Dropped } from './dropped';
  import { loadStore } from './load-store';
  import { pickFiles, pickFolder } from './pick';

  let { onopen = (id) => goTo(sessionHref(id)) }: { onopen?: (id: string) => void } = $props();

  let offer = $state.raw<Offer>();
  let exported = $state.raw<File>();
  let dragging = $state(false);

  async function chooseFolder(): Promise<void> {
    const source = await pickFolder();
    if (source) offer = { source, origin: 'folder' };
  }

  async function takeZip(file: File | undefined): Promise<void> {
    const { openZip } = await import('../../projects/zip/read-zip');
    if (file) offer = { source: await openZip(file), origin: 'zip' };
  }

  async function takeLink(file: File): Promise<void> {
    if (file.size > LIMITS.fileBytes) throw new Error(`${file.name} is too large to be a saved link.`);
    goTo(`#/open/${(await file.text()).trim()}`);
  }

  async function takeDrop(dropped: Dropped[]): Promise<void> {
    const only = dropped.length === 1 ? dropped[0] : undefined;
    if (only?.source.kind === 'folder') offer = { source: only.source, origin: 'folder' };
    else if (only?.file && /\.zip$/i.test(only.file.name)) await takeZip(only.file);
    else if (only?.file && /\.jsonl$/i.test(only.file.name)) exported = only.file;
    else if (only?.file && /\.tabwright$/i.test(only.file.name)) await takeLink(only.file);
    else if (dropped.length > 0) {
      const sources = dropped.map(({ source }) => source);
      offer = { source: folderOfSources('project', sources), origin: 'folder' };
    }
  }

  async function startEmpty(): Promise<void> {
    const [store, { createSession }, runtime] = await Promise.all([
      loadStore(),
      import('../../projects/new-session'),
      import('../settings/default-runtime').then(({ defaultRuntime }) => defaultRuntime()),
    ]);
    onopen(
      (await createSession(store, { project: 'Scratch', origin: 'empty', files: [], settings: { runtime } }))
        .id,
    );
  }

  function ondragover(event: DragEvent): void {
    dragging = carriesFiles(event);
    if (dragging) event.preventDefault();
  }

  function ondrop(event: DragEvent): void {
    dragging = false;
    if (!carriesFiles(event)) return;
    event.preventDefault();
    const dropped = readDrop(event);
    void attempt(async () => takeDrop(await dropped));
  }
</script>

<svelte:window {ondragover} {ondrop} ondragleave={(event) => (dragging &&= event.relatedTarget !== null)} />

<div class={['zone', 'stack', { dragging }]}>
  <div class="row wrap">
    <Button icon={FolderOpen} onclick={() => attempt(chooseFolder)}>Open a folder</Button>
    <Button
      icon={FileArchive}
      onclick={() => attempt(async () => takeZip((await pickFiles({ accept: '.zip' }))[0]))}
    >
      Open a zip
    </Button>
    <Button icon={FilePlus} onclick={() => attempt(startEmpty)}>Start empty</Button>
  </div>
  <p class="muted small">
    {dragging
      ? 'Let go to open it.'
      : 'Or drop a folder, a zip or an exported session here. It is copied into this browser.'}
  </p>
</div>

{#if offer}
  {#key offer}
    <Lazy load={() => import('./OpenDialog.svelte')}>
      {#snippet children(dialog)}
        {#if offer}<dialog.default {offer} {onopen} onclose={() => (offer = undefined)} />{/if}
      {/snippet}
    </Lazy>
  {/key}
{:else if exported}
  <Lazy load={() => import('./ImportDialog.svelte')}>
    {#snippet children(dialog)}
      {#if exported}<dialog.default file={exported} {onopen} onclose={() => (exported = undefined)} />{/if}
    {/snippet}
  </Lazy>
{/if}

<style>
  .zone {
    align-items: center;
    padding: 1.25rem 1rem 1rem;
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-lg);
    text-align: center;
  }
  .row {
    justify-content: center;
  }
  .dragging {
    border-color: var(--accent);
    background: var(--accent-soft);
  }
</style>
