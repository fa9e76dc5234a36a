<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { onMount } from 'svelte';
  import { SvelteMap } from 'svelte/reactivity';
  import { messageOf } from '../../../common/errors';
  import { counted, listOf } from '../../../common/words';
  import type { History } from '../../harness/log/entry';
  import { zipOf } from '../../projects/zip/write-zip';
  import { staticSite, type StaticSite } from '../../share/static-site';
  import { openStore } from '../../store/open';
  import { keyFor } from '../../store/settings/endpoints';
  import type { Session } from '../../worker/session';
  import { saved } from '../endpoints/saved.svelte';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { plainOutput, revealed } from '../kit/inert';
  import Output from '../kit/Output.svelte';
  import Spinner from '../kit/Spinner.svelte';
  import { attempt } from '../kit/toast.svelte';
  import PathList from '../projects/PathList.svelte';
  import { fileStem, saveFile } from '../projects/save';
  import SecretValues from '../share/SecretValues.svelte';
  import { commandsAt } from './read-at';

  /** Builds the project as it is now, if it has a build, and offers the result as a zip. */
  let { session, onclose }: { session: Session; onclose: () => void } = $props();

  const choices = new SvelteMap<string, boolean>();
  let build = $state<string>();
  let serve = $state<string>();
  let history: History = [];
  let site = $state.raw<StaticSite>();
  let failure = $state.raw<{ message: string; output?: string }>();

  async function collect(): Promise<StaticSite> {
    const keys = saved.all.flatMap((endpoint) => keyFor(endpoint) ?? []);
    const { record } = session.state;
    return staticSite(await openStore(), { record, history, built: Boolean(build), choices, keys });
  }

  async function prepare(): Promise<void> {
    if (!session.state.complete) throw new Error('This session is still being read. Try again in a moment.');
    ({ build, serve } = await commandsAt(session, session.state.history));
    const ended = build && (await session.runJob(build));
    history = session.state.history;
    if (ended && ended.exitCode !== 0) failure = { message: 'The build failed.', output: ended.output };
    else site = await collect();
  }

  async function download(): Promise<void> {
    const { files } = await collect();
    saveFile(`${fileStem(session.state.record.project)}-site.zip`, await zipOf(files));
    onclose();
  }

  onMount(() => void prepare().catch((error) => (failure = { message: messageOf(error) })));
</script>

<Dialog title="Download the site" {onclose}>
  <div class="stack">
    {#if failure}
      <Banner tone="danger">{revealed(failure.message)}</Banner>
      {#if failure.output}<div class="output"><Output text={plainOutput(failure.output)} follow /></div>{/if}
    {:else if site}
      <p>
        {counted(site.files.length, 'file')}
        {#if site.folder}from <code>{revealed(site.folder)}</code>{/if}
        of the project as it is now, for any static host. Unpack the zip there, or drop it on a host that takes
        zips.
      </p>
      <PathList label="Files of the site" items={site.files} />
      {#if site.leftOut.length > 0}
        <p class="muted small">Left out: {revealed(listOf(site.leftOut, 6))}.</p>
      {/if}
      {#if serve && (!build || site.folder === 'public/')}
        <Banner tone="warn">
          This project has a server, which a static host cannot run. Any call that the page makes to it will
          fail.
        </Banner>
      {/if}
      {#if site.needsRoot}
        <Banner>
          Its addresses begin with a slash, so host it at the top of a domain and not in a folder.
        </Banner>
      {/if}
      {#if site.values.length > 0}
        <Banner tone="warn" title="Every visitor can read these files.">
          Keep only a value that is meant to be public. Code that needs a removed one will not work.
        </Banner>
        <SecretValues values={site.values} {choices} />
      {/if}
    {:else}
      <p class="row muted" role="status">
        <Spinner />
        {#if build}<span>Running <code>{build}</code></span>{:else}Collecting the files{/if}
      </p>
    {/if}
  </div>
  {#snippet actions()}
    <Button variant="primary" icon={Download} disabled={!site} onclick={() => attempt(download)}>
      Download the zip
    </Button>
  {/snippet}
</Dialog>

<style>
  .output {
    border-radius: var(--radius);
    background: var(--sunken);
  }
</style>
