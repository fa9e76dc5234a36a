<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Atom from '@lucide/svelte/icons/atom';
  import Flame from '@lucide/svelte/icons/flame';
  import PanelTop from '@lucide/svelte/icons/panel-top';
  import Server from '@lucide/svelte/icons/server';
  import Worm from '@lucide/svelte/icons/worm';
  import { onDestroy } from 'svelte';
  import { STARTERS } from '../../demo/starters';
  import Button from '../kit/Button.svelte';
  import { isComposing } from '../kit/keys';
  import Lazy from '../kit/Lazy.svelte';
  import { remembered } from '../shell/remembered.svelte';
  import { typed } from './first-message';

  const ICONS = { page: PanelTop, react: Atom, svelte: Flame, node: Server, python: Worm };

  const id = $props.id();
  const chosen = remembered('home.starter', (stored) => stored ?? 'page', 'sessionStorage');
  const starter = $derived(STARTERS.find(({ name }) => name === chosen.value) ?? STARTERS[0]);
  // Remembered, since signing in to a provider leaves the page and comes back.
  const stage = remembered('home.stage', (stored) => stored ?? 'writing', 'sessionStorage');

  const stop = (): void => void (stage.value = 'writing');
  onDestroy(stop);

  function start(event: Event): void {
    event.preventDefault();
    stage.value = 'starting';
  }
</script>

<form class="stack" aria-labelledby={id} onsubmit={start}>
  <h2 {id}>What do you want to build or change?</h2>
  <div class="box">
    <textarea
      aria-labelledby={id}
      aria-describedby="{id}-hint"
      rows="2"
      placeholder="{starter.example}…"
      bind:value={typed.value}
      onkeydown={(event) => event.key === 'Enter' && !event.shiftKey && !isComposing(event) && start(event)}
    ></textarea>
    <div class="tools row wrap">
      <div class="starters row wrap" role="radiogroup" aria-label="Start from">
        {#each STARTERS as { name, title } (name)}
          {const Icon = $derived(ICONS[name])}
          <label class="row">
            <input type="radio" name="starter" value={name} bind:group={chosen.value} />
            <Icon />{title}
          </label>
        {/each}
      </div>
      <Button type="submit" variant="primary">
        {typed.value.trim() ? 'Build it' : 'Open the starter'}
        <ArrowRight />
      </Button>
    </div>
  </div>
  <p id="{id}-hint" class="muted small">
    {starter.holds} To change a project of your own, open it below, and your text goes with it.
  </p>
</form>

{#if stage.value === 'starting'}
  <Lazy load={() => import('./StartProject.svelte')}>
    {#snippet children(project)}<project.default {starter} oncancel={stop} />{/snippet}
  </Lazy>
{/if}

<style>
  .box {
    border: 1px solid var(--border-strong);
    border-radius: 0.875rem;
    background: var(--surface);
    box-shadow: 0 0.5rem 1.5rem -0.75rem light-dark(#00000026, #000000);
  }
  .box:has(textarea:focus) {
    border-color: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
  textarea {
    display: block;
    width: 100%;
    min-height: 4.25rem;
    max-height: 40dvh;
    padding: 0.875rem 1rem 0.25rem;
    border: 0;
    outline: none;
    background: none;
    font-size: 1rem;
    field-sizing: content;
    resize: none;
  }
  .tools {
    justify-content: end;
    gap: 0.75rem;
    padding: 0.5rem 0.75rem 0.75rem;
  }
  .starters {
    flex: 1 1 20rem;
    gap: 0.375rem;
  }
  label {
    position: relative;
    gap: 0.375rem;
    min-height: var(--control);
    padding-inline: 0.625rem 0.75rem;
    border: 1px solid var(--border);
    border-radius: 2rem;
    color: var(--muted);
    font-size: var(--text-sm);
    font-weight: 500;
  }
  label:hover {
    background: var(--hover);
  }
  label:has(:checked) {
    border-color: var(--accent);
    background: var(--accent-soft);
    color: var(--accent);
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
    outline-offset: 1px;
  }
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    opacity: 0;
    cursor: pointer;
  }
</style>
