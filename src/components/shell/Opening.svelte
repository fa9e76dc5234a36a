<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import Button from '../kit/Button.svelte';
  import Empty from '../kit/Empty.svelte';
  import Spinner from '../kit/Spinner.svelte';

  /** A whole page that says what is being opened, or why it could not be. */
  let { what, problem }: { what: string; problem?: string } = $props();
</script>

<main>
  <h1 class="visually-hidden">Tabwright</h1>
  {#if problem}
    <Empty icon={CircleAlert} title="Could not open {what}">
      {problem}
      {#snippet actions()}
        <Button href="#/">Home</Button>
        <Button href="#/sessions">Sessions</Button>
        <Button onclick={() => location.reload()}>Try again</Button>
      {/snippet}
    </Empty>
  {:else}
    <p class="row muted" role="status"><Spinner /> Opening {what}</p>
  {/if}
</main>

<style>
  main {
    display: grid;
    place-items: center;
    min-height: 100dvh;
    background: var(--surface);
  }
</style>
