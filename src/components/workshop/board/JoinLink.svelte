<script lang="ts">
  import { isLoopback } from '../../../../common/addresses';
  import Banner from '../../kit/Banner.svelte';
  import CopyButton from '../../kit/CopyButton.svelte';
  import QrCode from '../../share/QrCode.svelte';

  /** For the projector. There is a link for each network that the machine is on. */
  let { links }: { links: string[] } = $props();

  let chosen = $state<string>();
  const link = $derived(links.find((each) => each === chosen) ?? links[0] ?? '');
</script>

<div class="stack">
  {#if isLoopback(link)}
    <Banner tone="warn" title="This link works only on this machine.">
      Join the room’s network, and give <code>--host</code> no address.
    </Banner>
  {/if}
  <div class="code"><QrCode text={link} /></div>
  <p class="link mono">{link}</p>
  <div class="row wrap">
    <CopyButton text={() => link}>Copy the link</CopyButton>
    {#if links.length > 1}
      <select aria-label="Address" value={link} onchange={(event) => (chosen = event.currentTarget.value)}>
        {#each links as each (each)}<option value={each}>{new URL(each).hostname}</option>{/each}
      </select>
    {/if}
  </div>
</div>

<style>
  .code {
    display: flex;
  }
  /* Large type enlarges the code too, and leaves it less of the screen. */
  .code > :global(svg) {
    width: min(100%, 55vh / var(--zoom, 1) / var(--zoom, 1));
  }
  .link {
    font-size: clamp(1rem, 2.4vw, 2rem);
    font-weight: 600;
    text-align: center;
    overflow-wrap: anywhere;
  }
  .row {
    justify-content: center;
  }
</style>
