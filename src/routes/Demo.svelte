<script lang="ts">
  import { onMount } from 'svelte';
  import { messageOf } from '../../common/errors';
  import Opening from '../components/shell/Opening.svelte';
  import { sessionHref } from '../components/shell/route';
  import { startDemo } from '../demo/demo';

  let { example }: { example: string } = $props();

  let problem = $state<string>();

  onMount(() => {
    let left = false;
    startDemo(example).then(
      // Replaced, so that Back leads home and not to another demo.
      (id) => left || location.replace(sessionHref(id)),
      (error) => (problem = messageOf(error)),
    );
    return () => (left = true);
  });
</script>

<Opening what="the demo" {problem} />
