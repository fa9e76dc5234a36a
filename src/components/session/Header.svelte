<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import Share from '@lucide/svelte/icons/share-2';
  import Search from '@lucide/svelte/icons/search';
  import BranchMenu from '../branches/BranchMenu.svelte';
  import ExportMenu from '../files/ExportMenu.svelte';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import { MOD } from '../kit/keys';
  import Menu from '../kit/Menu.svelte';
  import { attempt } from '../kit/toast.svelte';
  import type { PaletteCommand } from '../palette/command';
  import Logo from '../shell/Logo.svelte';
  import Sandbox from './Sandbox.svelte';
  import { useView } from './view.svelte';

  let { title, commands, fullPage }: { title: string; commands: PaletteCommand[]; fullPage?: string } =
    $props();

  const view = useView();
  const IN_MENU = ['share', 'rename', 'new', 'sessions', 'settings', 'theme', 'size', 'help'];

  const scripted = $derived(
    view.settings.model?.kind === 'scripted' || view.step?.request.model.provider === 'scripted',
  );
  const items = $derived([
    { label: 'Find a command', onselect: () => (view.dialog = 'palette') },
    ...commands
      .filter(({ slash = '' }) => IN_MENU.includes(slash))
      .map(({ title, run }) => ({ label: title, onselect: () => attempt(() => run('')) })),
  ]);
</script>

<header>
  {#if fullPage}
    <span class="home"><Logo /></span>
  {:else}
    <a class="home" href="#/" aria-label="Tabwright home"><Logo /></a>
  {/if}
  <h1>
    <button type="button" class="truncate" title="Rename" onclick={() => (view.dialog = 'rename')}>
      {revealed(title)}
    </button>
  </h1>
  <BranchMenu />
  <span class="grow"></span>
  {#if scripted}
    <Badge
      tone="warn"
      icon={ScrollText}
      title="The replies come from a script, not a model. The tools really run."
    >
      Scripted<span class="wide">model</span>
    </Badge>
  {/if}
  {#if view.writer}<Sandbox />{:else}<Badge>Read only</Badge>{/if}
  {#if fullPage}<a class="small" href={fullPage} target="_blank">Open in full</a>{:else}
    <span class="wide">
      <Button variant="ghost" icon={Search} label="Commands" onclick={() => (view.dialog = 'palette')}>
        <kbd>{MOD} K</kbd>
      </Button>
      <Button variant="ghost" icon={Share} onclick={() => (view.dialog = 'share')}>Share</Button>
    </span>
    <ExportMenu session={view.session} history={view.history} />
    <Menu label="More" icon={Ellipsis} {items} />
  {/if}
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 0.375rem;
    height: 2.75rem;
    padding-inline: 0.625rem 0.5rem;
    border-bottom: 1px solid var(--border);
  }
  .home {
    display: flex;
    padding: 0.375rem;
    border-radius: var(--radius);
  }
  a.small {
    padding-inline: 0.5rem;
    white-space: nowrap;
  }
  h1 {
    display: flex;
    min-width: 1.5rem;
    font-size: var(--text-md);
    letter-spacing: 0;
  }
  h1 button {
    padding: 0.3125rem 0.375rem;
    border-radius: var(--radius);
  }
  h1 button:hover {
    background: var(--hover);
  }
  .wide {
    display: flex;
  }
  @container session (width < 50rem) {
    header {
      gap: 0.1875rem;
      padding-inline: 0.375rem 0.25rem;
    }
    .wide {
      display: none;
    }
  }
  /* The badges' words say it all, and the title needs the room. */
  @container session (width < 30rem) {
    header :global(.badge svg) {
      display: none;
    }
  }
</style>
