<script lang="ts">
  import type { TestCounts } from '../../harness/log/entry';
  import Badge from '../kit/Badge.svelte';

  let { tests }: { tests: TestCounts } = $props();

  const { passed, failed } = $derived(tests);
</script>

<Badge tone={failed > 0 ? 'danger' : passed > 0 ? 'ok' : 'neutral'}>{passed} of {passed + failed} pass</Badge>
