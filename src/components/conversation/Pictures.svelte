<script lang="ts">
  import type { StoredImage } from '../../harness/log/entry';
  import { useView } from '../session/view.svelte';
  import Picture from './Picture.svelte';

  let { images, alt }: { images: StoredImage[]; alt: string } = $props();

  const view = useView();
</script>

<div class="row wrap">
  {#each images as { hash, mediaType }, index (index)}
    {#await view.session.readBlob(hash) then bytes}
      {#if bytes}<Picture {bytes} {mediaType} {alt} />{/if}
    {/await}
  {/each}
</div>
