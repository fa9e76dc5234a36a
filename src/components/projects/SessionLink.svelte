<script lang="ts">
  import { formatBytes } from '../../../common/words';
  import type { Hit } from '../../share/sessions/search-sessions';
  import type { SessionRecord } from '../../store/store';
  import { revealed } from '../kit/inert';
  import { sessionHref } from '../shell/route';
  import { formatWhen } from './when';

  interface Props {
    record: SessionRecord;
    withSize?: boolean;
    /** What a search found in it. */
    hit?: Hit;
  }

  let { record, withSize, hit }: Props = $props();
</script>

<a class="grow" href={sessionHref(record.id, hit?.entry)}>
  <strong class="truncate">{revealed(record.title) || 'Untitled session'}</strong>
  <span class="row muted small numeric">
    <span class="truncate">{revealed(record.project)}</span>
    <span class="fact">{formatWhen(record.updated)}</span>
    {#if withSize}<span class="fact">{formatBytes(record.bytes)}</span>{/if}
  </span>
  {#if hit}
    <span class="truncate small">
      {#if hit.inOtherBranch}<span class="muted">In another branch:</span>{/if}
      {revealed(hit.excerpt)}
    </span>
  {/if}
</a>

<style>
  a {
    display: flex;
    flex-direction: column;
    padding: 0.5rem 0.75rem;
    border-radius: var(--radius);
    color: inherit;
    text-decoration: none;
  }
  a:hover {
    background: var(--hover);
  }
  strong {
    font-weight: 500;
  }
  .row {
    gap: 0;
  }
  .fact {
    flex: none;
  }
  .fact::before {
    content: '·';
    margin-inline: 0.4rem;
  }
</style>
