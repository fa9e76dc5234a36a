<script lang="ts" generics="Loaded">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../harness/errors';
  import Button from './Button.svelte';
  import Empty from './Empty.svelte';

  /** Shows `children` once `load`, usually an `import()`, has answered. */
  let { load, children }: { load: () => Promise<Loaded>; children: Snippet<[Loaded]> } = $props();
</script>

{#await load() then loaded}
  {@render children(loaded)}
{:catch error}
  <Empty title="This part of Tabwright did not load">
    Check your connection, then reload. Your sessions are kept. ({messageOf(error)})
    {#snippet actions()}<Button onclick={() => location.reload()}>Reload</Button>{/snippet}
  </Empty>
{/await}
