<script lang="ts">
  import { onMount } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { counted } from '../../../common/words';
  import { importSessions, permissionsOf } from '../../share/sessions/import-sessions';
  import { readExport, type Export } from '../../share/sessions/read-export';
  import { openStore } from '../../store/open';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { revealed } from '../kit/inert';
  import Spinner from '../kit/Spinner.svelte';
  import Switch from '../kit/Switch.svelte';
  import { toast } from '../kit/toast.svelte';

  /** `onopen` is called when the file held just one session. */
  let { file, onopen, onclose }: { file: File; onopen?: (id: string) => void; onclose: () => void } =
    $props();

  let read = $state.raw<Export>();
  let busy = $state(true);
  let trusted = $state(false);
  let failure = $state<string>();
  let closed = false;
  const permissions = $derived(read ? permissionsOf(read) : []);

  async function guarded(work: () => Promise<void>): Promise<void> {
    [busy, failure] = [true, undefined];
    await work().catch((error: unknown) => (failure = messageOf(error)));
    busy = false;
  }

  async function store(): Promise<void> {
    if (!read || closed) return;
    const { added, present } = await importSessions(await openStore(), read, trusted ? 'keep' : 'safe');
    if (added.length > 0) toast(`Imported ${counted(added.length, 'session')}.`, { tone: 'ok' });
    if (present.length > 0) toast(`${counted(present.length, 'session was', 'sessions were')} already here.`);
    const [only, ...others] = [...added, ...present];
    if (only && others.length === 0) onopen?.(only.id);
    onclose();
  }

  onMount(() => {
    void guarded(async () => {
      read = await readExport(file);
      if (permissions.length === 0 && read.damage.length === 0) await store();
    });
    return () => (closed = true);
  });
</script>

<Dialog title="Import {revealed(file.name)}" {onclose}>
  <div class="stack">
    {#if busy}<p class="row" role="status"><Spinner /> Importing…</p>{/if}
    {#if failure}<Banner tone="danger">{revealed(failure)}</Banner>{/if}
    {#if read?.damage.length}
      <Banner tone="warn" title="Part of this file is damaged">
        {read.damage.join(' ')} The rest can be imported.
      </Banner>
    {/if}
    {#if permissions.length > 0}
      <p>This file brings settings that need your trust:</p>
      <ul>
        {#each permissions as permission (permission)}<li>{revealed(permission)}</li>{/each}
      </ul>
      <Switch
        label="Keep these settings"
        hint="Otherwise it goes on asking first, in the embedded sandbox, with no MCP server."
        bind:checked={trusted}
      />
    {/if}
  </div>
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" disabled={busy || !read} onclick={() => guarded(store)}>Import</Button>
  {/snippet}
</Dialog>

<style>
  ul {
    padding-inline-start: 1.25rem;
    overflow-wrap: anywhere;
  }
</style>
