<script lang="ts">
  import Binary from '@lucide/svelte/icons/binary';
  import Download from '@lucide/svelte/icons/download';
  import FileSymlink from '@lucide/svelte/icons/file-symlink';
  import { hasUnreadableBytes } from '../../../common/encode-text';
  import { bytesOf, decodeText } from '../../../common/encodings';
  import { formatBytes } from '../../../common/words';
  import { hashOf } from '../../harness/log/blob';
  import type { FileRecord } from '../../harness/log/entry';
  import { hunksOf } from '../../tools/files/hunks';
  import { conflicts, saveDraft } from '../../projects/draft';
  import { nameOf } from '../../projects/paths';
  import type { Session } from '../../worker/session';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Diff from '../kit/Diff.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { saveFile } from '../projects/save';
  import type { Drafts } from './drafts.svelte';
  import EncodingChoice from './EncodingChoice.svelte';
  import Picture, { isPicture } from './Picture.svelte';
  import { forEditor, forSaving } from '../../projects/line-endings';

  interface Props {
    session: Session;
    path: string;
    /** Absent when there is no such file at this step. */
    record?: FileRecord;
    drafts: Drafts;
    readonly: boolean;
  }

  let { session, path, record, drafts, readonly }: Props = $props();

  const MAX_EDITED = 8 * 2 ** 20;
  const loadEditor = (): Promise<typeof import('./Editor.svelte')> => import('./Editor.svelte');

  /** It lags `record` while the new contents are read, so that the editor never blinks. */
  let loaded = $state.raw<{ hash: string; bytes?: Uint8Array }>();
  let chosenEncoding = $state<string>();
  let saving = $state(false);
  let comparing = $state(false);
  let asPicture = $state(false);

  const file = $derived(record?.kind === 'file' ? record : undefined);
  const hash = $derived(file?.hash);
  const draft = $derived(readonly ? undefined : drafts.get(path));
  const encoding = $derived(draft?.encoding ?? chosenEncoding);
  const stored = $derived(
    loaded?.bytes && loaded.bytes.length <= MAX_EDITED ? decodeText(loaded.bytes, encoding) : undefined,
  );
  const text = $derived(draft?.text ?? (file && stored?.text));
  const editing = $derived(text === undefined ? undefined : forEditor(text));
  const conflict = $derived(draft !== undefined && conflicts(draft, file) && !saving);

  $effect(() => {
    const wanted = hash;
    if (!wanted || wanted === loaded?.hash) return;
    void attempt(async () => {
      const bytes = await session.readBlob(wanted);
      if (wanted === hash) loaded = { hash: wanted, bytes };
    });
  });

  // A draft that the file has caught up with, as after a reload in the middle of a save, is no edit.
  $effect(() => {
    if (draft && !saving && loaded?.hash === hash && draft.text === stored?.text) drafts.delete(path);
  });

  function onedit(shown: string): void {
    const base = draft?.base ?? loaded?.hash;
    if (editing && base) drafts.set(path, { text: forSaving(shown, editing.endings), base, encoding });
  }

  /** Unless `over` is given, it never replaces a version that the user has not seen. */
  export async function save(over?: 'theirs'): Promise<void> {
    const saved = draft;
    if (!saved || saving || (conflict && !over)) return;
    saving = true;
    await attempt(async () => {
      const bytes = await saveDraft(session, path, saved, { file, text: stored });
      loaded = { hash: hashOf(bytes), bytes };
      chosenEncoding = saved.encoding;
      const typedSince = drafts.get(path);
      if (typedSince && typedSince !== saved) drafts.set(path, { ...typedSince, base: loaded.hash });
      else drafts.delete(path);
    });
    saving = false;
  }

  function download(): void {
    if (loaded?.bytes)
      saveFile(nameOf(path), new Blob([loaded.bytes.slice()], { type: 'application/octet-stream' }));
  }
</script>

{#if conflict}
  <div class="notice">
    <Banner tone="warn" title="This file was {file ? 'changed' : 'deleted'} while you were editing it">
      Your edit is kept here, and has not been saved.
      {#snippet actions()}
        {#if file}<Button size="sm" onclick={() => (comparing = true)}>Compare</Button>{/if}
        <Button size="sm" onclick={() => save('theirs')}>Save mine</Button>
        <Button size="sm" onclick={() => drafts.delete(path)}>Discard mine</Button>
      {/snippet}
    </Banner>
  </div>
{/if}

{#if editing && asPicture}
  <Picture {path} bytes={bytesOf(text ?? '')} />
{:else if editing}
  <Lazy load={loadEditor}>
    {#snippet children(editor)}
      <editor.default {path} text={editing?.shown ?? ''} {readonly} {onedit} onsave={() => save()} />
    {/snippet}
  </Lazy>
{:else if record?.kind === 'symlink'}
  <Empty icon={FileSymlink} title="A link">It points to <code>{revealed(record.target)}</code>.</Empty>
{:else if !file}
  <Empty title={readonly ? 'There is no such file at this step' : 'This file is gone'} />
{:else if loaded && !loaded.bytes}
  <Empty title="This file's contents are missing">The browser no longer has them.</Empty>
{:else if loaded?.bytes && isPicture(path) && file.size <= 2 * MAX_EDITED}
  <Picture {path} bytes={loaded.bytes} />
{:else if loaded}
  <Empty icon={Binary} title={file.size > MAX_EDITED ? 'Too large to edit here' : 'Not text'}>
    It is kept byte for byte.
    {#snippet actions()}<Button icon={Download} onclick={download}>Download</Button>{/snippet}
  </Empty>
{/if}

<div class="status row muted small numeric">
  <span class="grow truncate" title={revealed(path)}>{revealed(path)}</span>
  {#if stored?.bom}
    <span>{stored.encoding === 'utf-8' ? 'BOM' : stored.encoding.toUpperCase()}</span>
  {:else if stored && (stored.chosen || hasUnreadableBytes(stored))}
    <EncodingChoice {encoding} disabled={draft !== undefined} onchoose={(name) => (chosenEncoding = name)} />
  {/if}
  {#if editing && editing.endings !== 'LF'}
    <span>{editing.endings === 'mixed' ? 'Mixed line endings' : 'CRLF'}</span>
  {/if}
  {#if file}<span>{formatBytes(file.size)}</span>{/if}
  {#if readonly}<span>Read-only</span>{/if}
  {#if editing && isPicture(path)}
    <Button variant="ghost" size="sm" onclick={() => (asPicture = !asPicture)}>
      {asPicture ? 'Source' : 'Preview'}
    </Button>
  {/if}
  {#if draft && !conflict}<Button size="sm" disabled={saving} onclick={() => save()}>Save</Button>{/if}
  {#if loaded?.bytes && file}
    <Button variant="ghost" size="sm" icon={Download} label="Download this file" onclick={download} />
  {/if}
</div>

{#if comparing}
  <Dialog title="What saving your edit would change" size="lg" onclose={() => (comparing = false)}>
    <Diff diff={hunksOf(stored?.text ?? '', text ?? '')} />
  </Dialog>
{/if}

<style>
  .notice {
    padding: 0.5rem;
  }
  .status {
    flex: none;
    gap: 0.625rem;
    min-height: 2rem;
    margin-top: auto;
    padding-inline: 0.75rem 0.25rem;
    border-top: 1px solid var(--border);
    white-space: nowrap;
  }
</style>
