<script lang="ts">
  import type { Role } from '../../harness/log/entry';

  let { role }: { role: Role } = $props();
</script>

<span style:background="var(--role-{role})"></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 0.5rem;
    height: 0.5rem;
    border-radius: 2px;
    forced-color-adjust: none;
  }
</style>
