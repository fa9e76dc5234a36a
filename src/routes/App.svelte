<script lang="ts">
  import type { Component } from 'svelte';
  import Button from '../components/kit/Button.svelte';
  import Empty from '../components/kit/Empty.svelte';
  import Lazy from '../components/kit/Lazy.svelte';
  import { dropSecondClick } from '../components/kit/once';
  import Toasts from '../components/kit/Toasts.svelte';
  import { applyAppearance } from '../components/shell/appearance.svelte';
  import { roomToken } from '../components/shell/room-tokens';
  import { routeOf, type Route } from '../components/shell/route';
  import SiteFrame from '../components/shell/SiteFrame.svelte';
  import { headStart } from '../worker/page/head-start';
  import Home from './Home.svelte';

  // Every page but home is fetched when it is first opened.
  const loadSession = (): Promise<typeof import('./Session.svelte')> => import('./Session.svelte');
  // The demo leads straight to a session, so all of that is fetched at once.
  async function loadDemo(): Promise<typeof import('./Demo.svelte')> {
    const pages = Promise.all([import('./Demo.svelte'), loadSession()]);
    headStart();
    return (await pages)[0];
  }
  const loadWorkshop = (): Promise<typeof import('./Workshop.svelte')> => import('./Workshop.svelte');
  const ARRIVALS = {
    open: (): Promise<typeof import('./Open.svelte')> => import('./Open.svelte'),
    embed: (): Promise<typeof import('./Embed.svelte')> => import('./Embed.svelte'),
  };
  const PAGES: Partial<Record<Route['page'], () => Promise<{ default: Component }>>> = {
    settings: () => import('./Settings.svelte'),
    sessions: () => import('./Sessions.svelte'),
    check: () => import('./Check.svelte'),
    lab: () => import('./Lab.svelte'),
  };

  let route = $state.raw(routeOf(location.hash, location.search));
  const load = $derived(PAGES[route.page]);

  $effect.pre(applyAppearance);

  function onhashchange(): void {
    route = routeOf(location.hash, location.search);
    scrollTo(0, 0);
  }
</script>

<svelte:window {onhashchange} onclickcapture={dropSecondClick} />

{#if route.page === 'session'}
  {const { id, at } = $derived(route)}
  {#key id}
    <Lazy load={loadSession}>{#snippet children(page)}<page.default {id} {at} />{/snippet}</Lazy>
  {/key}
{:else if route.page === 'demo'}
  {const example = $derived(route.example)}
  {#key example}
    <Lazy load={loadDemo}>{#snippet children(page)}<page.default {example} />{/snippet}</Lazy>
  {/key}
{:else if route.page === 'workshop'}
  {const path = $derived(route.path)}
  <Lazy load={loadWorkshop}>{#snippet children(page)}<page.default {path} />{/snippet}</Lazy>
{:else if route.page === 'open' || route.page === 'embed'}
  {const arriving = $derived(route.arriving)}
  {#key route}
    <Lazy load={ARRIVALS[route.page]}>{#snippet children(page)}<page.default {arriving} />{/snippet}</Lazy>
  {/key}
{:else}
  <SiteFrame page={route.page}>
    {#if route.page === 'home'}
      <Home />
    {:else if load}
      <Lazy {load}>{#snippet children(page)}<page.default />{/snippet}</Lazy>
    {:else}
      <h1 class="visually-hidden">Not found</h1>
      <Empty title="There is no page at this address">
        {#snippet actions()}<Button href="#/">Go to the home page</Button>{/snippet}
      </Empty>
    {/if}
  </SiteFrame>
{/if}
{#if roomToken.value && route.page !== 'embed'}
  {#await import('../components/workshop/live/ClassNotices.svelte') then notices}
    <notices.default {route} />
  {/await}
{/if}
<Toasts />
