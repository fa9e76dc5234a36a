<script lang="ts">
  let { bytes, mediaType, alt }: { bytes: Uint8Array; mediaType: string; alt: string } = $props();

  /** A blob's address has the app's origin, so a type that can carry script, such as SVG, never gets one. */
  const PLAIN_IMAGE = /^image\/(png|jpeg|gif|webp)$/;

  function show(image: HTMLImageElement): () => void {
    const type = PLAIN_IMAGE.test(mediaType) ? mediaType : 'image/png';
    const url = URL.createObjectURL(new Blob([bytes.slice()], { type }));
    image.src = url;
    return () => URL.revokeObjectURL(url);
  }
</script>

<img {alt} {@attach show} />

<style>
  img {
    display: block;
    max-width: 100%;
    height: var(--picture-height, 7rem);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    object-fit: contain;
  }
</style>
