<script lang="ts">
  import { onMount } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { counted } from '../../../common/words';
  import type { FileRecord } from '../../harness/log/entry';
  import type { Pair } from '../../projects/folder-sync';
  import { withFolder } from '../../projects/local-folder';
  import { planWriteBack, writeBack, type PlannedWrite } from '../../projects/write-to-folder';
  import { openStore } from '../../store/open';
  import type { Session } from '../../worker/session';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import Spinner from '../kit/Spinner.svelte';
  import { toast } from '../kit/toast.svelte';
  import PathList from '../projects/PathList.svelte';
  import Backups from './Backups.svelte';
  import ChangeList from './ChangeList.svelte';

  let { session, onclose }: { session: Session; onclose: () => void } = $props();

  let plan = $state.raw<PlannedWrite[]>();
  let busy = $state(true);
  let failure = $state<string>();

  const writes = $derived(plan?.filter(({ obstacle }) => !obstacle) ?? []);
  const blocked = $derived(
    plan?.flatMap(({ path, obstacle: reason }) => (reason ? [{ path, reason }] : [])) ?? [],
  );
  const changes = $derived(
    writes.map(({ path, onDisk, inSession }) => ({
      path,
      before: recordOf(onDisk),
      after: recordOf(inSession),
    })),
  );

  const recordOf = (hash?: string): FileRecord | undefined =>
    hash ? { kind: 'file', hash, size: 0, executable: false } : undefined;

  /** A version on disk that was merged as it came in is not among the session's own. */
  const readBlob = async (hash: string): Promise<Uint8Array | undefined> =>
    plan?.find(({ onDisk }) => onDisk === hash)?.diskBytes ?? session.readBlob(hash);

  async function inFolder(
    access: 'read' | 'readwrite',
    work: (pair: Pair) => Promise<PlannedWrite[]>,
  ): Promise<void> {
    [busy, failure] = [true, undefined];
    try {
      plan = await withFolder(await openStore(), { id: session.state.record.id, access }, work);
    } catch (error) {
      failure = messageOf(error);
    }
    busy = false;
  }

  async function write(): Promise<void> {
    const chosen = writes;
    await inFolder('readwrite', (pair) => writeBack(pair, chosen));
    if (failure) return;
    const done = chosen.length - blocked.length;
    if (done > 0) toast(`Wrote ${counted(done, 'change')} to the folder.`, { tone: 'ok' });
    if (blocked.length === 0) onclose();
  }

  onMount(() => void inFolder('read', planWriteBack));
</script>

<Dialog title="Write to your folder" size="lg" {onclose}>
  <div class="stack">
    {#if failure}<Banner tone="danger">{failure}</Banner>{/if}
    {#if blocked.length > 0}
      <Banner tone="warn">{counted(blocked.length, 'file is', 'files are')} left as on disk.</Banner>
      <PathList label="Left as on disk" items={blocked} />
    {/if}
    {#if busy}
      <p class="row" role="status"><Spinner /> Comparing with the folder…</p>
    {:else if changes.length > 0}
      <p class="muted">
        This is all that will change on your disk. What is replaced or deleted is backed up first.
      </p>
      <ChangeList {changes} {readBlob} />
    {:else if plan?.length === 0}
      <p>The folder already has every change.</p>
    {/if}
    {#if !busy}<Backups record={session.state.record} />{/if}
  </div>
  {#snippet actions()}
    <Button onclick={onclose}>{writes.length > 0 ? 'Cancel' : 'Done'}</Button>
    {#if writes.length > 0}
      <Button variant="primary" disabled={busy} onclick={write}>
        Write {counted(writes.length, 'change')}
      </Button>
    {/if}
  {/snippet}
</Dialog>
