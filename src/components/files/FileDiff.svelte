<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import { sameBytes } from '../../../common/bytes';
  import { decodeText } from '../../../common/encodings';
  import { messageOf } from '../../../common/errors';
  import { formatBytes } from '../../../common/words';
  import type { ReadBlob } from '../../harness/log/blob';
  import type { FileRecord } from '../../harness/log/entry';
  import { nodeOf } from '../../projects/changes';
  import { hunksOf } from '../../tools/files/hunks';
  import { contentsOf } from '../../projects/zip/write-zip';
  import Badge from '../kit/Badge.svelte';
  import Diff from '../kit/Diff.svelte';
  import { diffStats } from '../kit/diff-lines';
  import { revealed } from '../kit/inert';
  import Picture, { isPicture } from './Picture.svelte';

  interface Props {
    path: string;
    before?: FileRecord;
    after?: FileRecord;
    readBlob: ReadBlob;
    /** Whether it starts unfolded. A folded one reads nothing. */
    open?: boolean;
    actions?: Snippet;
  }

  let { path, before, after, readBlob, open = true, actions }: Props = $props();

  const MAX_COMPARED = 2 * 2 ** 20;

  let toggled = $state<boolean>();
  const unfolded = $derived(toggled ?? open);
  const comparison = $derived(unfolded ? compare(before, after) : undefined);
  const modeChange = $derived(
    before?.kind === 'file' && after?.kind === 'file' && before.executable !== after.executable
      ? `${after.executable ? 'Now' : 'No longer'} executable.`
      : undefined,
  );

  async function compare(
    ...records: (FileRecord | undefined)[]
  ): Promise<{ versions: Uint8Array[]; diff?: string; note?: string }> {
    const versions = await Promise.all(
      records.map(async (record) =>
        record ? contentsOf(await nodeOf(path, record, readBlob)) : new Uint8Array(),
      ),
    );
    const sizes = versions
      .filter((_, index) => records[index])
      .map(({ length }) => formatBytes(length))
      .join(' → ');
    if (versions.some(({ length }) => length > MAX_COMPARED))
      return { versions: [], note: `Too large to compare: ${sizes}.` };
    const [old, fresh] = versions.map((bytes) => decodeText(bytes)?.text);
    if (old === undefined || fresh === undefined) return { versions, note: `Not text: ${sizes}.` };
    if (old === fresh && versions.some((bytes) => !sameBytes(bytes, versions[0] ?? bytes)))
      return { versions, note: 'Only the encoding, or bytes that are not valid in it, differ.' };
    const sameLines = old !== fresh && old.replaceAll('\r\n', '\n') === fresh.replaceAll('\r\n', '\n');
    return sameLines
      ? { versions, note: 'Only the line endings differ.' }
      : { versions, diff: hunksOf(old, fresh) };
  }
</script>

<div class="file">
  <div class="head row">
    <button type="button" class="row grow" aria-expanded={unfolded} onclick={() => (toggled = !unfolded)}>
      {#if unfolded}<ChevronDown />{:else}<ChevronRight />{/if}
      <span class="mono truncate" title={revealed(path)}>{revealed(path)}</span>
      {#if !before}<Badge tone="ok">new</Badge>{:else if !after}<Badge tone="danger">deleted</Badge>{/if}
      {#if (after ?? before)?.kind === 'symlink'}<Badge>link</Badge>{/if}
      {#await comparison then result}
        {#if result?.diff}
          {const { added, removed } = $derived(diffStats(result.diff))}
          <span class="counts small numeric"><ins>+{added}</ins> <del>−{removed}</del></span>
        {/if}
      {:catch}
        <Badge tone="warn">missing</Badge>
      {/await}
    </button>
    {@render actions?.()}
  </div>
  {#await comparison then result}
    {#if result}
      {#if result.note || modeChange}<p class="muted small">{result.note} {modeChange}</p>{/if}
      {#if result.diff || !(result.note || modeChange)}
        <Diff diff={result.diff ?? ''} />
      {:else if isPicture(path)}
        <div class="row">
          {#each result.versions.filter(({ length }) => length > 0) as bytes, index (index)}<Picture
              {path}
              {bytes}
            />{/each}
        </div>
      {/if}
    {/if}
  {:catch error}
    <p class="muted small">{messageOf(error)}</p>
  {/await}
</div>

<style>
  .file {
    flex: none;
    overflow: clip;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
  .head {
    gap: 0.125rem;
    padding-inline-end: 0.25rem;
    background: var(--sunken);
    font-size: var(--text-sm);
  }
  button {
    gap: 0.375rem;
    min-height: 2rem;
    padding-inline: 0.5rem;
    outline-offset: -2px;
  }
  .counts {
    flex: none;
  }
  ins,
  del {
    color: var(--ok);
    text-decoration: none;
  }
  del {
    color: var(--danger);
  }
  p {
    padding: 0.5rem 0.75rem;
  }
</style>
