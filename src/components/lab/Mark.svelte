<script lang="ts">
  import type { SideIndex } from '../../workshop/lab/records';

  let { side }: { side: SideIndex } = $props();
</script>

<span class={[side === 1 && 'second']} aria-hidden="true"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 0.5625rem;
    height: 0.5625rem;
    border-radius: 50%;
    background: var(--text);
    forced-color-adjust: none;
  }
  .second {
    border-radius: 1px;
    background: var(--accent);
    transform: rotate(45deg) scale(0.9);
  }
</style>
