<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CornerDownRight from '@lucide/svelte/icons/corner-down-right';
  import FilePen from '@lucide/svelte/icons/file-pen';
  import FoldVertical from '@lucide/svelte/icons/fold-vertical';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import GitBranch from '@lucide/svelte/icons/git-branch';
  import Link from '@lucide/svelte/icons/link';
  import StickyNote from '@lucide/svelte/icons/sticky-note';
  import { counted } from '../../../common/words';
  import Markdown from '../markdown/Markdown.svelte';
  import { useView } from '../session/view.svelte';
  import Aside from './Aside.svelte';
  import { pathsOf, type Happening } from './transcript';
  import { someOf } from './words';

  let { entry }: { entry: Happening } = $props();

  const view = useView();

  const NOTICES = {
    verify: 'The harness sent the model back to test its work',
    loop: 'The harness told the model that it is repeating itself',
    'cut-off': 'The harness told the model that its reply was cut off',
    malformed: 'The harness told the model to write its call again',
    edits: 'The harness told the model about the user’s edits',
    plan: 'The harness told the model where the plan stands',
    continue: 'The harness told the model to go on',
  };
  const TRIGGERS = {
    full: 'as the window was filling',
    overflow: 'as the request did not fit',
    manual: 'on request',
  };
</script>

{#if entry.type === 'notice'}
  <Aside icon={CornerDownRight} text={NOTICES[entry.source]}><Markdown text={entry.text} /></Aside>
{:else if entry.type === 'warning'}
  <Aside icon={CircleAlert} text={entry.text} />
{:else if entry.type === 'compaction'}
  <Aside icon={FoldVertical} text="Compacted the context, {TRIGGERS[entry.trigger]}">
    <Markdown text={entry.summary} />
  </Aside>
{:else if entry.type === 'checkpoint'}
  {const paths = $derived(pathsOf(entry))}
  {#if entry.by === 'import'}
    <Aside icon={FolderOpen} text="Opened {counted(paths.length, 'file')}" />
  {:else}
    <Aside icon={FilePen} text="{view.authorOf(entry)} changed {someOf(paths) || 'a folder'}" />
  {/if}
{:else if entry.type === 'note'}
  <Aside icon={StickyNote} text="The {entry.by} kept a note"><Markdown text={entry.text} /></Aside>
{:else if entry.type === 'link'}
  <Aside
    icon={Link}
    text={entry.kind === 'run' ? 'All above was recorded by the sender of a link' : 'These came in a link'}
  />
{:else if entry.type === 'rewind'}
  <Aside icon={GitBranch} text="Came back to this point, with the files as they were" />
{:else}
  <Aside icon={CircleAlert} text="An entry here could not be read. The rest is intact.">
    {entry.problem}
  </Aside>
{/if}
