<script lang="ts">
  import Lazy from '../../kit/Lazy.svelte';
  import { roomToken } from '../../shell/room-tokens';
</script>

<!-- Only a browser that has opened a room's link pays for the rest. -->
{#if roomToken.value}
  <Lazy load={() => import('./ClassCard.svelte')}>{#snippet children(card)}<card.default />{/snippet}</Lazy>
{/if}
