<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import { untrack } from 'svelte';
  import { looksSecret } from '../../harness/policy/secrets';
  import type { Connect } from '../../../runtime/preview/connections';
  import { Site } from '../../../runtime/preview/site';
  import { pagesAmong, ServedFiles, serveFiles } from '../../../runtime/preview/static-files';
  import type { Tab } from '../../../runtime/preview/tab';
  import type { OpenPort, PortRequest, PortResponse } from '../../sandbox/sandbox';
  import Banner from '../kit/Banner.svelte';
  import Empty from '../kit/Empty.svelte';
  import Viewer from './Viewer.svelte';

  interface Props {
    /** Undefined for a moment in the past, which has only files. */
    ports: OpenPort[] | undefined;
    request: (port: number, request: PortRequest) => Promise<PortResponse>;
    connect?: Connect;
    paths: string[];
    readFile: (path: string) => Promise<Uint8Array | undefined>;
    /** Changes whenever any file does. */
    revision: unknown;
    /** Changes when the user or the agent edits a file, and not when a program writes one. */
    edit?: unknown;
  }

  let { ports, request, connect, paths, readFile, revision, edit }: Props = $props();

  /** A port, or the path of a page. */
  type Choice = number | string;

  /** A test's server gets a port from here up, and will not come back on it. */
  const FIRST_RANDOM_PORT = 32_768;

  let picked = $state<Choice>();
  let tab = $state.raw<Tab>();
  /** The server on show stays while it is down, so that a restart keeps its address, cookies and storage. */
  let lastServer = $state.raw<OpenPort>();

  const servers = $derived(ports?.length === 0 && lastServer ? [lastServer] : (ports ?? []));
  const choices: Choice[] = $derived([...servers.map(({ port }) => port), ...pagesAmong(paths)]);
  const choice = $derived(choices.find((one) => one === picked) ?? choices[0]);
  const server = $derived(servers.find(({ port }) => port === choice));
  const stopped = $derived(server !== undefined && ports?.length === 0);
  const url = $derived(server?.url);

  const files = $derived(
    typeof choice === 'string'
      ? new ServedFiles(async (path) => (looksSecret(path) ? undefined : readFile(path)))
      : undefined,
  );
  const source = $derived.by(() => {
    const [chosen, dial] = [choice, untrack(() => connect)];
    if (typeof chosen === 'string') return files && new Site(serveFiles(files.read, chosen), undefined, dial);
    if (chosen === undefined) return undefined;
    return url && isElsewhere(url) ? new URL(url) : new Site((sent) => request(chosen, sent), chosen, dial);
  });
  const start = $derived(
    typeof choice === 'string' ? `/${choice.split('/').map(encodeURIComponent).join('/')}` : '/',
  );

  $effect(() => {
    lastServer = server && server.port < FIRST_RANDOM_PORT ? server : undefined;
  });
  onChange(
    () => revision,
    async () => (await files?.changed()) && tab?.refresh(),
  );
  // A dev server tells its own page of an edit, and can keep the page's state.
  onChange(
    () => edit,
    () => server && !stopped && !tab?.live && tab?.refresh(),
  );
  onChange(
    () => stopped,
    () => server && !stopped && tab?.refresh(),
  );

  /** Not at first, and not for another page. A prop's getter may depend on far more than its value does. */
  function onChange(read: () => unknown, act: () => unknown): void {
    let last: [value: unknown, source: unknown] | undefined;
    $effect(() => {
      const now = read();
      if (last && last[0] !== now && last[1] === source) untrack(act);
      last = [now, source];
    });
  }

  /** Its frame keeps its own origin, which must therefore never be ours. */
  function isElsewhere(address: string): boolean {
    return /^https?:/.test(address) && new URL(address).origin !== location.origin;
  }
</script>

{#snippet picker()}
  <select aria-label="What to preview" bind:value={() => choice, (next) => (picked = next)}>
    {#each choices as one (one)}
      <option value={one}>{typeof one === 'number' ? `Port ${one}` : one}</option>
    {/each}
  </select>
{/snippet}

<section aria-label="Preview">
  {#if source}
    {#key source}<Viewer {source} {start} {picker} bind:tab />{/key}
    {#if stopped}
      <div class="note">
        <Banner tone="warn">
          The server on port {choice} has stopped. The page reloads when it is back.
        </Banner>
      </div>
    {/if}
    <footer class="muted">
      {#if source instanceof URL}
        Served by WebContainer. This page can reach the network. Other sites must allow it, by CORS, or by
        CORP for images.
      {:else}
        Network requests are blocked. A page built to leak data still can, by WebRTC or a host name.
      {/if}
    </footer>
  {:else}
    <Empty icon={AppWindow} title="Nothing to preview yet">
      Add an HTML file to the project, or start a server in the terminal. It appears here.
    </Empty>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  select {
    flex: 0 1 auto;
    width: auto;
    max-width: 35%;
    text-overflow: ellipsis;
  }

  .note {
    padding: 0.5rem;
    border-top: 1px solid var(--border);
  }

  footer {
    padding: 0.375rem 0.75rem;
    border-top: 1px solid var(--border);
    font-size: var(--text-xs);
  }
</style>
