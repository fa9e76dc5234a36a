<script lang="ts">
  import { openWithMessage } from '../components/home/first-message';
  import Arrival from '../components/share/Arrival.svelte';
  import { replaceRoute, type Arriving } from '../components/shell/route';
  import { fetchArriving } from '../share/link/fetch-shared';

  let { arriving }: { arriving: Arriving } = $props();
</script>

<!-- The address is replaced, so that a reload goes to the session and does not open the link again. -->
<Arrival
  load={() => fetchArriving(arriving)}
  onopen={(id) => openWithMessage(id, replaceRoute)}
  oncancel={() => replaceRoute('#/')}
/>
