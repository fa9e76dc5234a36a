<script lang="ts">
  import Users from '@lucide/svelte/icons/users';
  import { Board } from '../../../../common/live-class';
  import Button from '../../kit/Button.svelte';
  import { attempt } from '../../kit/toast.svelte';
  import { useWork } from '../lesson/work.svelte';
  import { askBoard, invite } from './instructor';

  /** The instructor's button on a lesson's page, while a class is being held. */
  const { course, lesson } = useWork().opened;
  const held = askBoard('board', {}, Board).catch(() => undefined);
</script>

{#await held then board}
  {#if board}
    <Button icon={Users} label="Invite everyone" onclick={() => attempt(() => invite(course, lesson))}>
      <span class="wide">Invite everyone</span>
    </Button>
  {/if}
{/await}

<style>
  @media (width < 60rem) {
    .wide {
      display: none;
    }
  }
</style>
