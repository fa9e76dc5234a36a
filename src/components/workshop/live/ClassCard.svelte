<script lang="ts">
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import { revealed } from '../../kit/inert';
  import { remembered } from '../../shell/remembered.svelte';
  import { roomToken } from '../../shell/room-tokens';
  import { goTo } from '../../shell/route';
  import { WORKSHOP } from '../links';
  import { attendance } from './attendance.svelte';
  import ClassDialog from './ClassDialog.svelte';
  import JoinForm from './JoinForm.svelte';

  const declined = remembered('declined-class', (stored) => stored ?? '', 'sessionStorage');
  const { membership, offered, trouble } = $derived(attendance);
  let open = $state(false);
</script>

{#if membership}
  <Banner tone={trouble ? 'warn' : 'ok'} title="You are in the class as {revealed(membership.name)}.">
    {#if trouble}{trouble.message} The board catches up by itself.{/if}
    {#snippet actions()}<Button size="sm" onclick={() => (open = true)}>What is shared</Button>{/snippet}
  </Banner>
{:else if offered && declined.value !== roomToken.value}
  <section class="card stack" aria-label="Join the class">
    <h2>Join the class</h2>
    <JoinForm onjoined={() => goTo(WORKSHOP)} ondecline={() => (declined.value = roomToken.value)} />
  </section>
{:else if offered}
  <Banner title="You have not joined the class.">
    The instructor sees nothing of your work.
    {#snippet actions()}<Button size="sm" onclick={() => (open = true)}>Join the class</Button>{/snippet}
  </Banner>
{:else if trouble?.status === 401}
  <Banner tone="warn">{trouble.message}</Banner>
{/if}
{#if open}<ClassDialog onclose={() => (open = false)} />{/if}

<style>
  section {
    width: min(100%, 40rem);
    margin-inline: auto;
    border-color: var(--accent);
  }
</style>
