<script lang="ts">
  import { Done, type BoardSeat, type LessonId } from '../../../../common/live-class';
  import { counted } from '../../../../common/words';
  import { failingIn, howLong } from '../../../workshop/live/board';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import { revealed } from '../../kit/inert';
  import { attempt } from '../../kit/toast.svelte';
  import Code from '../../markdown/Code.svelte';
  import { askBoard, lowerHand } from './instructor';

  interface Props {
    seat: BoardSeat;
    now: number;
    titleOf: (lesson: LessonId) => string;
    onchange: () => void;
    onclose: () => void;
  }

  let { seat, now, titleOf, onchange, onclose }: Props = $props();

  const { help, lessons } = $derived(seat.status);
  const code = $derived(revealed(help?.code ?? ''));
  let removing = $state(false);

  async function finish(action: () => Promise<unknown>): Promise<void> {
    if (!(await attempt(action))) return;
    onchange();
    onclose();
  }
</script>

<Dialog title={seat.name} size="lg" {onclose}>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <section class="stack" tabindex="0" aria-label="Their work">
    {#if help}
      <p><strong>Asks for help with {titleOf(help)}.</strong> {revealed(help.note)}</p>
      {#if code}<pre><Code {code} language="ts" /></pre>{:else}<p class="muted">
          They have not changed the starter.
        </p>{/if}
      {#if help.details.length > 0}
        <Banner tone="warn" title="Their last check said:">
          {#each help.details as detail, index (index)}<p>{revealed(detail)}</p>{/each}
        </Banner>
      {/if}
    {:else}
      <p class="muted">Their code shows here only while they ask for help.</p>
    {/if}
    {#if lessons.length > 0}
      <table>
        <thead>
          <tr><th scope="col">Lesson</th><th scope="col">Checks</th><th scope="col">Help taken</th></tr>
        </thead>
        <tbody>
          {#each lessons as work, index (index)}
            <tr>
              <td>{titleOf(work)}</td>
              <td>
                {work.passed
                  ? 'Passed'
                  : work.checked
                    ? `Not passed in ${counted(work.checked.tries, 'try', 'tries')}`
                    : 'Not run'}
                {#each failingIn(work) as { name, since }, at (at)}
                  <p class="failing">{revealed(name)}, for {howLong(now - since)}</p>
                {/each}
              </td>
              <td>{counted(work.hints, 'hint')}{work.sawSolution ? ', and the solution' : ''}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  </section>
  {#snippet actions()}
    {#if removing}
      <p class="grow">Their results leave the board. Their own work stays, and they can join again.</p>
      <Button onclick={() => (removing = false)}>Cancel</Button>
      <Button
        variant="danger"
        onclick={() => finish(() => askBoard('board/remove', { learner: seat.id }, Done))}
      >
        Remove
      </Button>
    {:else}
      <Button variant="ghost" onclick={() => (removing = true)}>Remove from the class</Button>
      {#if help}<Button variant="primary" onclick={() => finish(() => lowerHand(seat))}>
          Done helping
        </Button>{/if}
    {/if}
  {/snippet}
</Dialog>

<style>
  section {
    outline: none;
    overflow-wrap: anywhere;
  }
  pre {
    padding: 0.625rem 0.75rem;
    border-radius: var(--radius);
    background: var(--sunken);
    font-size: var(--text-md);
  }
  td {
    overflow-wrap: break-word;
    vertical-align: top;
  }
  .failing {
    color: var(--danger);
  }
  .grow {
    min-width: 14rem;
  }
</style>
