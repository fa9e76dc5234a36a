<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import FileArchive from '@lucide/svelte/icons/file-archive';
  import FileDiff from '@lucide/svelte/icons/file-diff';
  import GitCommit from '@lucide/svelte/icons/git-commit-horizontal';
  import Globe from '@lucide/svelte/icons/globe';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import type { History } from '../../harness/log/entry';
  import type { Session } from '../../worker/session';
  import Lazy from '../kit/Lazy.svelte';
  import Menu, { type MenuItem } from '../kit/Menu.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { saveSessions } from '../projects/save';

  /** `history` is up to the chosen step, whose files are then what is downloaded. */
  let { session, history, labelled }: { session: Session; history?: History; labelled?: boolean } = $props();

  let downloadingSite = $state(false);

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
      label: 'The site as a zip',
      hint: 'Built, for any static host',
      icon: Globe,
      onselect: () => (downloadingSite = true),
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
{#if downloadingSite}
  <Lazy load={() => import('./SiteDialog.svelte')}>
    {#snippet children(dialog)}<dialog.default
        {session}
        onclose={() => (downloadingSite = false)}
      />{/snippet}
  </Lazy>
{/if}
