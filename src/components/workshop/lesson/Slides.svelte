<script lang="ts">
  import { untrack } from 'svelte';
  import Button from '../../kit/Button.svelte';
  import { takesText } from '../../kit/keys';
  import { goTo } from '../../shell/route';
  import { lessonHref } from '../links';
  import { presenter } from './presenter.svelte';
  import { useWork } from './work.svelte';

  /** Turns through a presented lesson's parts, and on to the lessons before and after. It goes in their column. */
  let { parts }: { parts: number } = $props();

  const { course, lesson } = useWork().opened;
  const index = course.lessons.findIndex(({ folder }) => folder === lesson.folder);
  let nav: HTMLElement;
  const column = (): Element | null => nav.closest('section');

  $effect.pre(() => untrack(() => presenter.arrive(parts)));

  const staysHere = (by: number): boolean => presenter.slide + by >= 0 && presenter.slide + by < parts;
  const canTurn = (by: number): boolean => staysHere(by) || course.lessons[index + by] !== undefined;

  function turn(by: number): void {
    const other = course.lessons[index + by];
    if (staysHere(by)) {
      presenter.slide += by;
      column()?.scrollTo(0, 0);
    } else if (other) {
      if (by < 0) presenter.arriveAtEnd();
      goTo(lessonHref(course.id, other.folder));
    }
  }

  /** Scrolls through a part that is taller than the screen before it leaves that part. */
  function page(by: number): void {
    const box = column();
    const before = box?.scrollTop;
    box?.scrollBy(0, by * box.clientHeight * 0.7);
    if (box?.scrollTop === before) turn(by);
  }

  /** These are the keys that a presenter's remote sends. */
  function onkeydown(event: KeyboardEvent): void {
    const by = { PageDown: 1, PageUp: -1 }[event.key];
    if (!by || takesText(event.target) || document.querySelector('dialog[open]')) return;
    event.preventDefault();
    page(by);
  }
</script>

<svelte:window {onkeydown} />

<nav class="row wrap" aria-label="Parts of the lesson" bind:this={nav}>
  <Button size="sm" repeatable disabled={!canTurn(-1)} onclick={() => turn(-1)}>Back</Button>
  <span class="muted small numeric">{presenter.slide + 1} of {parts}</span>
  <Button size="sm" repeatable disabled={!canTurn(1)} onclick={() => turn(1)}>Next</Button>
  <span class="note muted small">Present saves nothing.</span>
</nav>

<style>
  nav {
    position: sticky;
    bottom: 0;
    margin-top: auto;
    padding-block: 0.5rem;
    background: var(--bg);
  }
  .note {
    margin-left: auto;
  }
</style>
