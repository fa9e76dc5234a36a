<script lang="ts">
  import AppWindow from '@lucide/svelte/icons/app-window';
  import { looksSecret } from '../../harness/policy/secrets';
  import { Site } from '../../../runtime/preview/site';
  import { pagesAmong, serveFiles } from '../../../runtime/preview/static-files';
  import type { OpenPort, PortRequest, PortResponse } from '../../sandbox/sandbox';
  import Empty from '../kit/Empty.svelte';
  import Viewer from './Viewer.svelte';

  interface Props {
    ports: OpenPort[];
    request: (port: number, request: PortRequest) => Promise<PortResponse>;
    paths: string[];
    readFile: (path: string) => Promise<Uint8Array | undefined>;
    /** The page is loaded again when this changes. */
    revision: unknown;
  }

  let { ports, request, paths, readFile, revision }: Props = $props();

  /** A port, or the path of a page. */
  type Choice = number | string;

  let picked = $state<Choice>();
  const choices: Choice[] = $derived([...ports.map(({ port }) => port), ...pagesAmong(paths)]);
  const choice = $derived(choices.find((one) => one === picked) ?? choices[0]);
  const url = $derived(ports.find(({ port }) => port === choice)?.url);
  // A prop's getter may depend on far more than its value does.
  const version = $derived(revision);

  const source = $derived.by(() => {
    const chosen = choice;
    if (typeof chosen === 'string') {
      return new Site(serveFiles(async (path) => (looksSecret(path) ? undefined : readFile(path)), chosen));
    }
    if (chosen === undefined) return undefined;
    return url && isElsewhere(url) ? new URL(url) : new Site((sent) => request(chosen, sent), chosen);
  });
  const start = $derived(
    typeof choice === 'string' ? `/${choice.split('/').map(encodeURIComponent).join('/')}` : '/',
  );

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
    {#key source}<Viewer {source} {start} revision={version} {picker} />{/key}
    <footer class="muted">
      {#if source instanceof URL}
        Served by WebContainer. This page can reach the network.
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

  footer {
    padding: 0.375rem 0.75rem;
    border-top: 1px solid var(--border);
    font-size: var(--text-xs);
  }
</style>
