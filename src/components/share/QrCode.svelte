<script lang="ts">
  import { encode } from 'uqr';

  let { text }: { text: string } = $props();

  const code = $derived(encode(text, { ecc: 'L', border: 3 }));
  const modules = $derived(
    code.data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join(''),
  );
</script>

<!-- Black on white in either theme: many scanners cannot read an inverted code. -->
<svg
  role="img"
  aria-label="QR code of the link"
  viewBox="0 0 {code.size} {code.size}"
  shape-rendering="crispEdges"
>
  <rect width="100%" height="100%" fill="#fff" />
  <path d={modules} fill="#000" />
</svg>

<style>
  svg {
    width: min(100%, 24rem);
    height: auto;
    margin-inline: auto;
    border-radius: var(--radius);
  }
</style>
