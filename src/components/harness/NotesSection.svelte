<script lang="ts">
  import { counted } from '../../../common/words';
  import type { Entry, History } from '../../harness/log/entry';
  import { historyOf } from '../../harness/log/tree';
  import { forgottenIn, notesOf } from '../../harness/memory/notes';
  import type { PastSession } from '../../harness/memory/recall';
  import { openStore } from '../../store/open';
  import { pastSessions } from '../../store/past-sessions';
  import type { SessionRecord } from '../../store/store';
  import { revealed } from '../kit/inert';
  import { attempt } from '../kit/toast.svelte';
  import Item from './Item.svelte';
  import Section from './Section.svelte';

  interface Props {
    record: SessionRecord;
    entries: readonly Entry[];
    history: History;
    readonly: boolean;
    onforget: (note: string) => void;
  }

  let { record, entries, history, readonly, onforget }: Props = $props();

  let open = $state(false);
  let earlier = $state.raw<PastSession[]>([]);

  const id = $derived(record.id);
  const project = $derived(record.project);
  const origin = $derived(record.origin);
  const forgotten = $derived(forgottenIn([...entries, ...earlier.flatMap((session) => session.entries)]));
  const own = $derived(notesOf(history, forgotten));
  const others = $derived(
    earlier.flatMap(({ title, entries }) =>
      notesOf(historyOf(entries), forgotten).map((note) => ({ ...note, title })),
    ),
  );

  // Other logs can be long, so they are read only when someone looks.
  $effect(() => {
    const current = { id, project, origin };
    if (open) void attempt(async () => (earlier = await pastSessions(await openStore(), current)));
  });
</script>

{#snippet line(id: string, text: string, note: string)}
  <Item {note} removal="Delete the note {text}" onremove={() => onforget(id)}>{revealed(text)}</Item>
{/snippet}

<Section title="Memory" status="{counted(own.length, 'note')} in this session" bind:open {readonly}>
  <p class="muted small">
    Notes outlast compaction, and later sessions of this project can search them. A deleted note is no longer
    found, but stays in the log.
  </p>
  {#if own.length + others.length > 0}
    <ul class="plain-list" aria-label="Notes">
      {#each own as note (note.id)}
        {@render line(
          note.id,
          note.text,
          note.by === 'agent' ? 'Kept by the agent' : 'Distilled from an answer',
        )}
      {/each}
      {#each others as note, index (index)}
        {@render line(note.id, note.text, `From “${note.title || 'Untitled'}”`)}
      {/each}
    </ul>
  {:else}
    <p class="muted small">No notes yet. Ask the agent to remember something.</p>
  {/if}
</Section>
