<script lang="ts">
  import type { Snippet } from 'svelte';
  import Logo from './Logo.svelte';
  import type { Route } from './route';

  let { page, children }: { page: Route['page']; children: Snippet } = $props();

  const LINKS = { demo: 'Demo', workshop: 'Workshop', sessions: 'Sessions', settings: 'Settings' };
  const TITLES: Partial<Record<Route['page'], string>> = {
    ...LINKS,
    check: 'Runtime check',
    lab: 'Lab bench',
  };
</script>

<svelte:head><title>{TITLES[page] ? `${TITLES[page]} · ` : ''}Tabwright</title></svelte:head>

<header class="row">
  <a class="brand row" href="#/"><Logo /> <span>Tabwright</span></a>
  <nav class="row" aria-label="Main">
    {#each Object.entries(LINKS) as [target, label] (target)}
      <a href="#/{target}" aria-current={page === target ? 'page' : undefined}>{label}</a>
    {/each}
  </nav>
</header>
<main>{@render children()}</main>

<style>
  header {
    justify-content: space-between;
    height: 3rem;
    padding-inline: 1rem 0.5rem;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  a {
    border-radius: var(--radius);
    text-decoration: none;
  }
  .brand {
    color: var(--text);
    font-weight: 650;
    letter-spacing: -0.01em;
  }
  nav {
    gap: 0;
  }
  nav a {
    padding: 0.3125rem 0.625rem;
    color: var(--muted);
    font-size: var(--text-sm);
    font-weight: 500;
  }
  nav a:hover,
  nav [aria-current] {
    color: var(--text);
  }
  nav [aria-current] {
    background: var(--hover);
  }
  @media (width < 28rem) {
    .brand span {
      position: absolute;
      opacity: 0;
      pointer-events: none;
    }
    nav a {
      padding-inline: 0.5rem;
    }
  }
</style>
