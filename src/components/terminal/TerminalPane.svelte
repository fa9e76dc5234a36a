<script lang="ts">
  import Accessibility from '@lucide/svelte/icons/accessibility';
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { untrack } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import type { Terminal, TerminalSize } from '../../sandbox/sandbox';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import { isDark, size } from '../shell/appearance.svelte';
  import { remembered } from '../shell/remembered.svelte';
  import { createScreen, type Screen } from './screen';

  interface Props {
    /** Called once, and again for each new shell. Remount the pane when the sandbox changes. */
    open: (options: TerminalSize & { onOutput(text: string): void }) => Promise<Terminal>;
  }

  let { open }: Props = $props();

  const screenReader = remembered('terminal-screen-reader', (stored) => (stored === 'on' ? 'on' : 'off'));
  const hintId = $props.id();
  let screen = $state.raw<Screen>();
  let problem = $state<string>();
  let restarts = $state(0);
  let width = $state(0);
  const inSight = $derived(width > 0);

  function mountScreen(element: HTMLElement): () => void {
    let gone = false;
    // xterm measures a character once, so the font has to be there first.
    const { fontSize, fontFamily } = getComputedStyle(element);
    const show = (): void => {
      if (gone) return;
      screen = createScreen(element);
      screen.xterm.textarea?.setAttribute('aria-describedby', hintId);
    };
    document.fonts.load(`${fontSize} ${fontFamily}`).then(show, show);
    return () => {
      gone = true;
      screen?.dispose();
    };
  }

  function connect({ xterm }: Screen): () => void {
    let live = true;
    const fail = (error: unknown): void => void (live && (problem = messageOf(error)));
    problem = undefined;
    xterm.reset();
    const opening = open({
      cols: xterm.cols,
      rows: xterm.rows,
      onOutput: (text) => live && xterm.write(text),
    });
    opening.catch(fail);
    // Keys typed while the sandbox starts wait here, in order.
    const listeners = [
      xterm.onData((keys) => opening.then((terminal) => terminal.write(keys)).catch(fail)),
      xterm.onResize((next) => opening.then((terminal) => terminal.resize(next)).catch(fail)),
    ];
    return () => {
      live = false;
      for (const listener of listeners) listener.dispose();
      opening.then((terminal) => terminal.close()).catch(fail);
    };
  }

  function restart(): void {
    restarts++;
    screen?.xterm.focus();
  }

  $effect(() => {
    void restarts;
    const shown = screen;
    return shown && untrack(() => connect(shown));
  });

  // Whoever clicked its tab wants to type. Arrow keys go on along the tabs, and a phone keeps its keyboard down.
  $effect(() => {
    const clicked = document.activeElement?.matches('[role=tab]:not(:focus-visible)');
    if (inSight && screen && clicked && matchMedia('(pointer: fine)').matches) screen.xterm.focus();
  });

  $effect(() => {
    void [isDark(), size.value];
    screen?.restyle();
  });

  $effect(() => {
    if (screen) screen.xterm.options.screenReaderMode = screenReader.value === 'on';
  });
</script>

<section aria-label="Terminal" bind:clientWidth={width}>
  {#if problem}
    <div class="problem"><Banner tone="danger" title="The terminal is not connected.">{problem}</Banner></div>
  {/if}
  <div class="screen" {@attach mountScreen}></div>
  <footer class="row">
    <span id={hintId} class="grow truncate muted"><kbd>Shift</kbd> <kbd>Tab</kbd> leaves the terminal</span>
    <Button
      variant={screenReader.value === 'on' ? 'default' : 'ghost'}
      size="sm"
      icon={Accessibility}
      label="Screen reader mode"
      aria-pressed={screenReader.value === 'on'}
      onclick={() => (screenReader.value = screenReader.value === 'on' ? 'off' : 'on')}
    />
    <Button variant="ghost" size="sm" icon={RotateCw} onclick={restart}>New shell</Button>
  </footer>
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }

  .problem {
    padding: 0.5rem 0.5rem 0;
  }

  .screen {
    flex: 1;
    min-height: 0;
    margin: 0.5rem 0 0.25rem 0.75rem;
    overflow: hidden;
    font-family: var(--mono);
    font-size: var(--text-sm);
    font-variant-ligatures: none;
  }

  .screen :global(.xterm .xterm-viewport) {
    background: none;
  }

  footer {
    padding: 0.25rem 0.5rem 0.25rem 0.75rem;
    border-top: 1px solid var(--border);
    font-size: var(--text-xs);
  }
</style>
