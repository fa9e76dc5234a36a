<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import { untrack, type Snippet } from 'svelte';
  import { looksSecret } from '../../harness/policy/secrets';
  import type { AgentPage } from '../../../runtime/preview/browser';
  import type { Connect } from '../../../runtime/preview/connections';
  import { Site } from '../../../runtime/preview/site';
  import { pagesAmong, ServedFiles, serveFiles } from '../../../runtime/preview/static-files';
  import { Tab } from '../../../runtime/preview/tab';
  import type { OpenPort, PortRequest, PortResponse } from '../../sandbox/sandbox';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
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
    /** The pane turns to each page that the agent opens, and shows the agent's own tab. */
    agentPage?: AgentPage;
    /** Offers to start the project's server. It is shown while none is running. */
    launcher?: Snippet;
    /** Takes words for the agent about an error or an element. */
    onmessage?: (text: string) => void;
  }

  let { ports, request, connect, paths, readFile, revision, edit, agentPage, launcher, onmessage }: Props =
    $props();

  /** A port, or the path of a page. */
  type Choice = number | string;

  /** Stands for the project's server while that has no port. */
  const NOT_RUNNING = 0;
  /** A test's server gets a port from here up, and will not come back on it. */
  const FIRST_RANDOM_PORT = 32_768;

  const agent = $derived(agentPage);
  let picked = $derived.by((): Choice | undefined => agent?.source);
  let ownTab = $state.raw<Tab>();
  /** The server on show stays while it is down, so that a restart keeps its address, cookies and storage. */
  let lastServer = $state.raw<OpenPort>();

  const servers = $derived(ports?.length === 0 && lastServer ? [lastServer] : (ports ?? []));
  const choices: Choice[] = $derived([
    ...servers.map(({ port }) => port),
    ...(launcher && servers.length === 0 ? [NOT_RUNNING] : []),
    ...new Set([...pagesAmong(paths), ...paths.filter((path) => path === agent?.source)]),
  ]);
  const choice = $derived(choices.find((one) => one === picked) ?? choices[0]);
  const server = $derived(servers.find(({ port }) => port === choice));
  const stopped = $derived(server !== undefined && ports?.length === 0);
  const url = $derived(server?.url && isElsewhere(server.url) ? server.url : undefined);

  const shared = $derived(agent?.source === choice ? agent : undefined);
  const tab = $derived(shared?.tab ?? ownTab);
  const files = $derived.by(() => {
    if (shared || typeof choice !== 'string') return shared?.files;
    return new ServedFiles(async (path) => (looksSecret(path) ? undefined : readFile(path)));
  });

  $effect(() => {
    const [chosen, dial] = [choice, untrack(() => connect)];
    if (shared || !chosen) return;
    const isFile = typeof chosen === 'string';
    const site = isFile
      ? files && new Site(serveFiles(files.read, chosen), undefined, dial)
      : url
        ? new URL(url)
        : new Site((sent) => request(chosen, sent), chosen, dial);
    if (!site) return;
    const opened = (ownTab = new Tab(site));
    untrack(() => void opened.open(isFile ? `/${chosen.split('/').map(encodeURIComponent).join('/')}` : '/'));
    return () => {
      opened.close();
      ownTab = undefined;
    };
  });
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
    () => server && !stopped && (tab?.live ? tab.outdateConsole() : tab?.refresh()),
  );
  onChange(
    () => stopped,
    () => server && !stopped && tab?.refresh(),
  );

  /** Not at first, and not for another page. A prop's getter may depend on far more than its value does. */
  function onChange(read: () => unknown, act: () => unknown): void {
    let last: [value: unknown, tab: unknown] | undefined;
    $effect(() => {
      const now = read();
      if (last && last[0] !== now && last[1] === tab) untrack(act);
      last = [now, tab];
    });
  }

  /** Its frame keeps its own origin, which must therefore never be ours. */
  function isElsewhere(address: string): boolean {
    return /^https?:/.test(address) && new URL(address).origin !== location.origin;
  }

  const nameOf = (one: Choice): string =>
    one === NOT_RUNNING ? 'The app' : typeof one === 'number' ? `Port ${one}` : one;
</script>

<Viewer {tab} {onmessage} readHtml={files?.read} networkOpen={Boolean(url)} byAgent={Boolean(shared)}>
  {#snippet chooser()}
    {#if choices.length > 0}
      <select aria-label="What to preview" bind:value={() => choice, (next) => (picked = next)}>
        {#each choices as one (one)}<option value={one}>{nameOf(one)}</option>{/each}
      </select>
    {/if}
  {/snippet}
  {#snippet empty()}
    {#if choice === NOT_RUNNING}
      {@render launcher?.()}
    {:else if choice === undefined}
      <Empty icon={AppWindow} title="Nothing to preview yet">
        Add an HTML file to the project, or start a server in the terminal. It appears here.
      </Empty>
    {/if}
  {/snippet}
  {#snippet notice()}
    {#if stopped}
      <div class="note">
        <Banner tone="warn">
          The server on port {choice} has stopped. The page reloads when it is back.
          {#snippet actions()}
            {#if launcher}<Button size="sm" onclick={() => (lastServer = undefined)}>Start it…</Button>{/if}
          {/snippet}
        </Banner>
      </div>
    {/if}
  {/snippet}
</Viewer>

<style>
  select {
    flex: 0 1 auto;
    width: auto;
    max-width: 28%;
  }

  .note {
    padding: 0.5rem;
    border-top: 1px solid var(--border);
  }
</style>
