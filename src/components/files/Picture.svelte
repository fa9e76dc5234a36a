<script lang="ts" module>
  const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico|svg)$/i;

  export const isPicture = (path: string): boolean => IMAGE.test(path);
</script>

<script lang="ts">
  import { toBase64 } from '../../../common/bytes';

  let { path, bytes }: { path: string; bytes: Uint8Array } = $props();

  // Not a blob: URL, which has this page's origin: an SVG opened from one could run its scripts as us.
  const source = $derived(`data:image/${/\.svg$/i.test(path) ? 'svg+xml' : 'png'};base64,${toBase64(bytes)}`);
  let broken = $state<string>();
</script>

<div class="picture">
  {#if broken === source}
    <p class="muted">This is not an image that the browser can show.</p>
  {:else}
    <img src={source} alt={path} onerror={() => (broken = source)} />
  {/if}
</div>

<style>
  .picture {
    display: flex;
    flex: 1;
    align-items: center;
    justify-content: center;
    min-width: 0;
    min-height: 0;
    padding: 1rem;
  }
  img {
    max-width: 100%;
    max-height: min(100%, 70vh);
    background: repeating-conic-gradient(var(--hover) 0 25%, var(--surface) 0 50%) 0 0 / 1rem 1rem;
    object-fit: contain;
  }
</style>
