<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import FileArchive from '@lucide/svelte/icons/file-archive';
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import GitCommit from '@lucide/svelte/icons/git-commit-horizontal';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import type { History } from '../../harness/log/entry';
  import type { Session } from '../../worker/session';
  import Menu, { type MenuItem } from '../kit/Menu.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { saveSessions } from '../projects/save';

  /** `history` is up to the chosen step, whose files are then what is downloaded. */
  let { session, history, labelled }: { session: Session; history?: History; labelled?: boolean } = $props();

  function download(kind: 'downloadZip' | 'downloadPatch' | 'downloadBundles'): Promise<boolean> {
    return attempt(async () => {
      const downloads = await import('./downloads');
      if (!session.state.complete)
        throw new Error('This session is still being read. Try again in a moment.');
      await downloads[kind](session, history ?? session.state.history);
    });
  }

  const items: MenuItem[] = [
    {
      label: 'Files as a zip',
      hint: 'Without node_modules and .git',
      icon: FileArchive,
      onselect: () => download('downloadZip'),
    },
    {
      label: 'Changes as a patch',
      hint: 'For git apply',
      icon: FileDiff,
      onselect: () => download('downloadPatch'),
    },
    {
      label: 'Commits as a bundle',
      hint: 'For git fetch',
      icon: GitCommit,
      onselect: () => download('downloadBundles'),
    },
    {
      label: 'The whole session',
      hint: 'Every step and file, to import elsewhere',
      icon: ScrollText,
      onselect: () => attempt(() => saveSessions(session.state.record)),
    },
  ];
</script>

{#if labelled}
  <Menu label="Download" size="sm" icon={Download} {items}>Download</Menu>
{:else}
  <Menu label="Download" icon={Download} {items} />
{/if}
