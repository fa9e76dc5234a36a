<script lang="ts">
  import type { Component } from 'svelte';
  import Button from '../components/kit/Button.svelte';
  import Empty from '../components/kit/Empty.svelte';
  import Lazy from '../components/kit/Lazy.svelte';
  import Toasts from '../components/kit/Toasts.svelte';
  import { size, theme } from '../components/shell/appearance.svelte';
  import { routeOf, type Route } from '../components/shell/route';
  import SiteFrame from '../components/shell/SiteFrame.svelte';
  import Home from './Home.svelte';

  /** Each is fetched when it is first opened, which keeps the home page small. */
  const PAGES: Partial<Record<Route['page'], () => Promise<{ default: Component }>>> = {
    sessions: () => import('./Sessions.svelte'),
    // check: () => import('./Check.svelte'),
  };

  let route = $state.raw(routeOf(location.hash));
  const load = $derived(PAGES[route.page]);

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.value;
    document.documentElement.dataset.size = size.value;
  });

  function onhashchange(): void {
    route = routeOf(location.hash);
    scrollTo(0, 0);
  }
</script>

<svelte:window {onhashchange} />

<SiteFrame page={route.page}>
  {#if route.page === 'home'}
    <Home />
  {:else if load}
    <Lazy {load}>{#snippet children(page)}<page.default />{/snippet}</Lazy>
  {:else}
    <Empty title="There is no page at this address">
      {#snippet actions()}<Button href="#/">Go to the home page</Button>{/snippet}
    </Empty>
  {/if}
</SiteFrame>
<Toasts />
