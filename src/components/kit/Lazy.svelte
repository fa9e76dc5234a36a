<script lang="ts" generics="Loaded">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import Button from './Button.svelte';
  import Empty from './Empty.svelte';

  /** Shows `children` once `load`, usually an `import()`, has answered. */
  let { load, children }: { load: () => Promise<Loaded>; children: Snippet<[Loaded]> } = $props();
</script>

{#await load()}
  <div class="loading" role="progressbar" aria-label="Loading"></div>
{:then loaded}
  {@render children(loaded)}
{:catch error}
  <Empty title="This part of Tabwright did not load">
    Check your connection, then reload. Your sessions are kept. ({messageOf(error)})
    {#snippet actions()}<Button onclick={() => location.reload()}>Reload</Button>{/snippet}
  </Empty>
{/await}

<style>
  /* A line along the top of the window, which a fast connection never shows. */
  .loading {
    position: fixed;
    inset: 0 0 auto;
    z-index: 9;
    height: 2px;
    background: var(--accent);
    transform-origin: left;
    animation: creep 12s 200ms cubic-bezier(0, 0.8, 0.2, 1) backwards;
  }
  @keyframes creep {
    from {
      scale: 0 1;
    }
  }
</style>
