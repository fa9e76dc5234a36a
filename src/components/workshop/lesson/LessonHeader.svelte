<script lang="ts">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Link from '@lucide/svelte/icons/link';
  import Presentation from '@lucide/svelte/icons/presentation';
  import Button from '../../kit/Button.svelte';
  import Lazy from '../../kit/Lazy.svelte';
  import Logo from '../../shell/Logo.svelte';
  import { boardToken, roomToken } from '../../shell/room-tokens';
  import { goTo } from '../../shell/route';
  import { lessonHref, WORKSHOP } from '../links';
  import { presenter } from './presenter.svelte';
  import { useWork } from './work.svelte';

  const { course, lesson, shared } = useWork().opened;
  const index = course.lessons.findIndex(({ folder }) => folder === lesson.folder);
  const open = (at: number): void => goTo(lessonHref(course.id, course.lessons[at]?.folder ?? ''));

  let sharing = $state(false);
</script>

<header class="row">
  <a class="brand row" href={WORKSHOP} aria-label="Workshop"><Logo /> <span class="wide">Workshop</span></a>
  {#if shared}
    <span class="grow"></span>
  {:else}
    <nav class="row grow" aria-label="Lessons">
      <Button
        variant="ghost"
        icon={ChevronLeft}
        label="Previous lesson"
        disabled={index === 0}
        repeatable
        onclick={() => open(index - 1)}
      />
      <select aria-label="Lesson" value={index} onchange={(event) => open(Number(event.currentTarget.value))}>
        {#each course.lessons as { folder, number, title }, at (folder)}
          <option value={at}>{number}. {title}</option>
        {/each}
      </select>
      <Button
        variant="ghost"
        icon={ChevronRight}
        label="Next lesson"
        disabled={index === course.lessons.length - 1}
        repeatable
        onclick={() => open(index + 1)}
      />
    </nav>
    {#if boardToken.value}
      {#await import('../board/InviteButton.svelte') then button}<button.default />{/await}
    {/if}
    {#if roomToken.value && !presenter.on}
      {#await import('../live/AskForHelp.svelte') then button}<button.default />{/await}
    {/if}
    {#if presenter.on}
      <Button icon={Presentation} aria-label="Stop presenting" onclick={presenter.stop}>
        <span class="wide">Stop presenting</span>
      </Button>
    {:else}
      <span class="wide">
        <Button variant="ghost" icon={Presentation} onclick={presenter.start}>Present</Button>
      </span>
    {/if}
  {/if}
  <Button icon={Link} aria-label="Share" onclick={() => (sharing = true)}>
    <span class="wide">Share</span>
  </Button>
</header>

{#if sharing}
  <Lazy load={() => import('./ShareLesson.svelte')}>
    {#snippet children(share)}<share.default onclose={() => (sharing = false)} />{/snippet}
  </Lazy>
{/if}

<style>
  header {
    flex: none;
    height: 3rem;
    padding-inline: 1rem 0.5rem;
    border-bottom: 1px solid var(--border);
  }
  .brand {
    color: var(--text);
    font-weight: 650;
    text-decoration: none;
  }
  nav {
    gap: 0.125rem;
  }
  @media (width < 36rem) {
    .wide {
      display: none;
    }
  }
</style>
