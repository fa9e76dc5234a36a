<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { counted, listOf } from '../../../common/words';
  import { zipOf } from '../../projects/zip/write-zip';
  import { openStore } from '../../store/open';
  import type { Backup, SessionRecord } from '../../store/store';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import { attempt } from '../kit/toast.svelte';
  import { fileStem, saveFile } from '../projects/save';

  let { record }: { record: SessionRecord } = $props();

  const id = $derived(record.id);
  const loading = $derived(readBackups(id));

  async function readBackups(sessionId: string): Promise<Backup[]> {
    return (await openStore()).readBackups(sessionId).catch(() => []);
  }

  const timeOf = ({ time }: Backup): string =>
    new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });

  async function download({ files }: Backup): Promise<void> {
    saveFile(`${fileStem(record.project)}-backup.zip`, await zipOf(files));
  }
</script>

{#await loading then backups}
  {#if backups.length > 0}
    <details>
      <summary>{counted(backups.length, 'backup')} from earlier writes</summary>
      <ul class="plain-list">
        {#each backups as backup (backup)}
          <li class="row">
            <div class="grow">
              <div>{timeOf(backup)}</div>
              <div class="muted mono">
                {revealed(
                  listOf(
                    backup.files.map(({ path }) => path),
                    3,
                  ),
                )}
              </div>
            </div>
            <Button
              size="sm"
              icon={Download}
              aria-label="Download the backup of {timeOf(backup)}"
              onclick={() => attempt(() => download(backup))}
            >
              Zip
            </Button>
          </li>
        {/each}
      </ul>
    </details>
  {/if}
{/await}

<style>
  ul {
    margin-top: 0.5rem;
  }
  li {
    padding-block: 0.375rem;
    border-top: 1px solid var(--border);
    overflow-wrap: anywhere;
  }
</style>
