<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';
  import { copyText } from './clipboard';
  import { attempt } from './toast.svelte';

  let { text, label, children }: { text: () => string; label?: string; children?: Snippet } = $props();

  let copied = $state(false);

  async function copy(): Promise<void> {
    copied = await attempt(() => copyText(text()));
    setTimeout(() => (copied = false), 1500);
  }
</script>

<Button variant="ghost" size="sm" icon={copied ? Check : Copy} {label} {children} onclick={copy} />
{#if copied}<span class="visually-hidden" role="status">Copied</span>{/if}
