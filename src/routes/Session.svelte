<script lang="ts">
  import { onMount } from 'svelte';
  import { messageOf } from '../../common/errors';
  import { outsideEdits } from '../components/files/outside-edits';
  import { toast } from '../components/kit/toast.svelte';
  import Workbench from '../components/session/Workbench.svelte';
  import Opening from '../components/shell/Opening.svelte';
  import { goTo, sessionHref } from '../components/shell/route';
  import { openSession } from '../worker/client';
  import type { Session } from '../worker/session';

  interface Props {
    id: string;
    /** The id of a message to show. */
    at?: string;
    /** Set in an embed: the address that opens the same thing in the whole app. */
    fullPage?: string;
  }

  let { id, at, fullPage }: Props = $props();

  let session = $state.raw<Session>();
  let problem = $state<string>();

  onMount(() => {
    const opening = openSession(id, { beforeTurn: () => outsideEdits(id) });
    opening.then(
      (opened) => (session = opened),
      (error) => (problem = messageOf(error)),
    );
    return () => void opening.then(leave).catch(() => {});
  });

  /** No agent works out of sight. */
  function leave(left: Session): Promise<void> {
    const { running, record } = left.state;
    if (running && record.origin !== 'demo') {
      const action = { label: 'Go back', run: () => goTo(sessionHref(record.id)) };
      toast('The run stopped when you left its page. You can continue it there.', { action });
    }
    return left.close();
  }
</script>

{#if session}
  <Workbench {session} {at} {fullPage} />
{:else}
  <Opening what="the session" {problem} />
{/if}
