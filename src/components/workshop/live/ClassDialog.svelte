<script lang="ts">
  import Button from '../../kit/Button.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import { revealed } from '../../kit/inert';
  import { toast } from '../../kit/toast.svelte';
  import { attendance } from './attendance.svelte';
  import JoinForm from './JoinForm.svelte';
  import WhatIsSeen from './WhatIsSeen.svelte';

  /** Joins the class, or for a member shows what is shared and leaves it. */
  let { onclose }: { onclose: () => void } = $props();

  const { membership } = $derived(attendance);

  function leave(): void {
    attendance.act((student) => student.leave());
    toast('You have left the class. Your work is still here.');
    onclose();
  }
</script>

<Dialog title={membership ? `In the class as ${revealed(membership.name)}` : 'Join the class'} {onclose}>
  {#if membership}
    <div class="stack">
      <WhatIsSeen
        handsIn={membership.handsIn}
        onchange={(handsIn) => attendance.act((student) => student.change({ handsIn }))}
      />
      <div class="row wrap">
        <Button variant="danger" onclick={leave}>Leave the class</Button>
        <span class="muted small">That takes your name and results off the board.</span>
      </div>
    </div>
  {:else}
    <JoinForm onjoined={onclose} ondecline={onclose} />
  {/if}
</Dialog>
