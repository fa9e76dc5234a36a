<script lang="ts">
  import ShieldAlert from '@lucide/svelte/icons/shield-alert';
  import { onMount } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { permissionsOfLink, openLink, readLink } from '../../share/link/open-link';
  import type { Shared } from '../../share/link/shared';
  import type { Fetched } from '../../share/link/fetch-shared';
  import { openStore } from '../../store/open';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import { revealed } from '../kit/inert';
  import Lazy from '../kit/Lazy.svelte';
  import Opening from '../shell/Opening.svelte';

  interface Props {
    load: () => Promise<Fetched>;
    onopen: (id: string) => void;
    oncancel: () => void;
  }

  /** Turns what came from outside into a session, asking first where it wants more trust than a new one has. */
  let { load, onopen, oncancel }: Props = $props();

  let fetched = $state.raw<Fetched>();
  let asking = $state.raw<{ shared: Shared; permissions: string[] }>();
  let problem = $state<string>();
  let left = false;

  function opened(id: string): void {
    if (!left) onopen(id);
    left = true;
  }

  async function open(shared: Shared, permissions: 'agreed' | 'refused'): Promise<void> {
    asking = undefined;
    await openLink(await openStore(), shared, permissions).then(opened, fail);
  }

  async function arrive(): Promise<void> {
    fetched = await load();
    if (fetched.kind !== 'link') return;
    const shared = readLink(fetched.token);
    const permissions = permissionsOfLink(shared);
    if (permissions.length > 0) asking = { shared, permissions };
    else await open(shared, 'refused');
  }

  const fail = (error: unknown): void => void (problem = revealed(messageOf(error)));
  const onclose = (): void => void (left || oncancel());

  onMount(() => {
    arrive().catch(fail);
    return () => (left = true);
  });
</script>

{#if asking}
  {const { shared, permissions } = $derived(asking)}
  <main>
    <h1 class="visually-hidden">Tabwright</h1>
    <Empty icon={ShieldAlert} title="This link brings settings that need your trust">
      {#each permissions as permission (permission)}<span class="permission">
          {revealed(permission)}.
        </span>{/each}
      {#snippet actions()}
        <Button variant="primary" onclick={() => open(shared, 'refused')}>Open without them</Button>
        <Button onclick={() => open(shared, 'agreed')}>Keep them</Button>
      {/snippet}
    </Empty>
  </main>
{:else}
  <Opening what="the link" {problem} />
{/if}

{#if fetched?.kind === 'project'}
  {const { offer } = $derived(fetched)}
  <Lazy load={() => import('../projects/OpenDialog.svelte')}>
    {#snippet children(dialog)}<dialog.default {offer} onopen={opened} {onclose} />{/snippet}
  </Lazy>
{:else if fetched?.kind === 'export'}
  {const { file } = $derived(fetched)}
  <Lazy load={() => import('../projects/ImportDialog.svelte')}>
    {#snippet children(dialog)}<dialog.default {file} onopen={opened} {onclose} />{/snippet}
  </Lazy>
{/if}

<style>
  main {
    display: grid;
    place-items: center;
    min-height: 100dvh;
    background: var(--surface);
  }
  .permission {
    display: block;
    overflow-wrap: anywhere;
  }
</style>
