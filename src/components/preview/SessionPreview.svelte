<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import { untrack } from 'svelte';
  import type { AgentPage } from '../../../runtime/preview/browser';
  import { lastOf } from '../../harness/log/tree';
  import type { ProjectCommands } from '../../projects/project-commands';
  import { commandsAt, readFileAt } from '../files/read-at';
  import Empty from '../kit/Empty.svelte';
  import { filePaths } from '../session/commands';
  import { useView } from '../session/view.svelte';
  import { Launch } from './launch.svelte';
  import PreviewPane from './PreviewPane.svelte';
  import RunCard from './RunCard.svelte';

  const view = useView();
  const { session } = view;
  const launch = new Launch(view);

  const { history } = $derived(view);
  const { ports, edits, complete } = $derived(view.state);
  const paths = $derived(filePaths(view));
  const checkpoint = $derived(lastOf(history, 'checkpoint'));
  const lastEdit = $derived(history.findLast((entry) => entry.type === 'result' && entry.details.diff));

  let agentPage = $state.raw<AgentPage>();
  let commands = $state.raw<ProjectCommands>();
  /** A link that opens on its preview runs none of its code until the recipient starts something. */
  let waitsForRun = $state(Boolean(lastOf(view.branch, 'link')?.preview));

  $effect(() => session.watchAgentPage((page) => (agentPage = page)));
  $effect(() => {
    if (agentPage || ports.length > 0) waitsForRun = false;
  });
  $effect(() => {
    void [checkpoint, complete];
    let current = true;
    void untrack(() => commandsAt(session, history)).then((found) => current && (commands = found));
    return () => (current = false);
  });

  const onmessage = (text: string): void => view.addToMessage(text);

  function onrun(command: string | undefined): void {
    waitsForRun = false;
    if (command) void launch.start(command);
  }
</script>

{#snippet launcher()}
  {#if commands?.serve && (view.past || !view.writer)}
    <Empty icon={AppWindow} title="This app needs its server">
      A server runs only on the present files, in the tab that has the session.
    </Empty>
  {:else}
    <RunCard {launch} command={commands?.serve} shared={waitsForRun} {onrun} {onmessage} />
  {/if}
{/snippet}

{#if commands}
  <PreviewPane
    ports={view.past ? undefined : ports}
    request={session.requestPort}
    connect={session.connectPort}
    paths={waitsForRun ? [] : paths}
    readFile={(path) => readFileAt(session, history, path)}
    revision={checkpoint}
    edit="{edits} {lastEdit?.id}"
    agentPage={view.past ? undefined : agentPage}
    launcher={commands.serve || waitsForRun ? launcher : undefined}
    onmessage={view.writer ? onmessage : undefined}
  />
{/if}
