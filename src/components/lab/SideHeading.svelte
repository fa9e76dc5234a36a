<script lang="ts">
  import type { Side, SideIndex } from '../../workshop/lab/records';
  import { modelName } from '../conversation/words';
  import Badge from '../kit/Badge.svelte';
  import { isScripted, letterOf } from './figures';
  import Mark from './Mark.svelte';

  /** A side with no other beside it needs no `index`. */
  let { index, side }: { index?: SideIndex; side: Side } = $props();
</script>

<th scope="col">
  <span class="row wrap">
    <span class="name">
      {#if index !== undefined}<Mark side={index} /> {letterOf(index)}:{/if}
      {side.name}
    </span>
    <Badge tone={isScripted(side) ? 'warn' : 'neutral'}>{modelName(side.settings.model)}</Badge>
  </span>
</th>

<style>
  .row {
    row-gap: 0.125rem;
  }
  .name {
    color: var(--text);
  }
</style>
