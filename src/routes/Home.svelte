<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import BuildBox from '../components/home/BuildBox.svelte';
  import { openWithMessage } from '../components/home/first-message';
  import Gallery from '../components/home/Gallery.svelte';
  import Illustration from '../components/home/Illustration.svelte';
  import Banner from '../components/kit/Banner.svelte';
  import Button from '../components/kit/Button.svelte';
  import OpenProject from '../components/projects/OpenProject.svelte';
  import RecentSessions from '../components/projects/RecentSessions.svelte';
  import OpenAddress from '../components/share/OpenAddress.svelte';
  import InClass from '../components/workshop/live/InClass.svelte';

  const PROMISES = {
    'See what the model saw':
      'Choose any step to read the exact request, section by section, with what changed and what came back.',
    'Rewind anything':
      'Go back to any step, files and conversation together. Try another model or message, then compare the branches.',
    'Keep it to yourself':
      'There is no account and no server of ours. Sessions stay in this browser, and requests go to the model you choose.',
  };
</script>

<div class="page">
  <InClass />
  <section class="hero">
    <div class="pitch">
      <h1>A coding agent in a browser tab, with nothing hidden.</h1>
      <p class="muted">
        It writes the code, runs the tests and tries the page, all in a sandbox, with a local model or a
        hosted one.
      </p>
      <div class="start row wrap">
        <Button variant="primary" size="lg" icon={Play} href="#/demo">Run the demo</Button>
        <span class="muted small">
          No key needed. The model is scripted,<br />and its tools really run.
        </span>
      </div>
    </div>
    <div class="build"><BuildBox /></div>
    <div class="sketch"><Illustration /></div>
  </section>

  {#if !isSecureContext}
    <Banner title="This page came over plain HTTP.">
      Sessions, lessons and the embedded runtime work. The browser withholds the rest: WebContainer, offline
      use and writing back to a folder.
    </Banner>
  {/if}

  <section class="stack">
    <h2>Work on your own code</h2>
    <OpenProject onopen={openWithMessage} />
    <OpenAddress />
  </section>
  <RecentSessions />
  <Gallery />

  <section class="card row wrap">
    <div class="invitation">
      <h2>Learn how an agent works</h2>
      <p class="muted">Build a harness piece by piece, alone or with a class. It needs no key.</p>
    </div>
    <Button href="#/workshop">Open the workshop</Button>
  </section>

  <div class="promises">
    {#each Object.entries(PROMISES) as [title, text] (title)}
      <section>
        <h2>{title}</h2>
        <p class="muted">{text}</p>
      </section>
    {/each}
  </div>
</div>

<style>
  .page {
    gap: 2.25rem;
    width: min(100%, 64rem);
    padding-top: clamp(1.5rem, 4vw, 3rem);
  }
  .hero {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: center;
    gap: 2rem 3rem;
  }
  @media (width >= 52rem) {
    .hero {
      grid-template-columns: repeat(2, minmax(0, 1fr));
    }
    .sketch {
      grid-area: 1 / 2;
    }
    .build {
      grid-area: 2 / span 2;
    }
  }
  .pitch {
    display: flex;
    flex-direction: column;
    gap: 1.25rem;
  }
  h1 {
    font-size: clamp(1.875rem, 4.4vw, 2.75rem);
    font-weight: 650;
    letter-spacing: -0.035em;
    line-height: 1.08;
  }
  .pitch p {
    font-size: var(--text-lg);
  }
  /* On a phone held sideways, the demo's button stays in sight. */
  @media (height < 26rem) {
    .pitch {
      gap: 0.75rem;
    }
    h1 {
      font-size: 1.875rem;
    }
  }
  .start {
    column-gap: 0.875rem;
  }
  .invitation {
    flex: 1 1 20rem;
  }
  .promises {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(15rem, 100%), 1fr));
    gap: 1.5rem 3rem;
    padding-top: 2rem;
    border-top: 1px solid var(--border);
  }
  .promises h2 {
    margin-bottom: 0.375rem;
    font-size: var(--text-md);
  }
</style>
