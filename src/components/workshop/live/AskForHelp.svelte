<script lang="ts">
  import Hand from '@lucide/svelte/icons/hand';
  import Users from '@lucide/svelte/icons/users';
  import WifiOff from '@lucide/svelte/icons/wifi-off';
  import { untrack } from 'svelte';
  import { MAX_LINE, sameLesson } from '../../../../common/live-class';
  import { findLesson } from '../../../workshop/course/library';
  import Banner from '../../kit/Banner.svelte';
  import Button from '../../kit/Button.svelte';
  import Dialog from '../../kit/Dialog.svelte';
  import Field from '../../kit/Field.svelte';
  import { useWork } from '../lesson/work.svelte';
  import { attendance } from './attendance.svelte';
  import ClassDialog from './ClassDialog.svelte';

  /** The class's button on a lesson's page. */
  const work = useWork();
  const { course } = work.opened;
  const here = { course: course.id, lesson: work.lesson.folder };
  work.onchecked = (outcome) => attendance.act((student) => student.checked(here, outcome));

  // A room's plain HTTP allows no offline copy, so the next lesson is read while the wifi is up.
  const next = course.lessons[course.lessons.findIndex(({ folder }) => folder === here.lesson) + 1];
  if (next) findLesson(course, next.folder).catch(() => {});

  const { membership, offered, trouble } = $derived(attendance);
  const help = $derived(membership?.help);
  const words = $derived.by(() => {
    if (!membership) return 'Join the class';
    if (trouble) return help ? 'Hand up, but offline' : 'Class offline';
    return help ? 'Your hand is up' : 'Ask for help';
  });
  let open = $state<'help' | 'class'>();
  let note = $state('');

  // While the poll is open, the lesson's own copy of the question answers it too.
  let { predicted } = work.progress;
  $effect(() => {
    const [option, poll] = [work.progress.predicted, attendance.news?.poll];
    if (option !== predicted && option !== undefined && poll && sameLesson(poll, here))
      untrack(() => attendance.act((student) => student.change({ vote: { poll: poll.id, option } })));
    predicted = option;
  });

  function ask(event: SubmitEvent): void {
    event.preventDefault();
    attendance.act((student) => student.askForHelp(here, note.trim()));
    [open, note] = [undefined, ''];
  }

  function lower(): void {
    attendance.act((student) => student.change({ help: undefined }));
    open = undefined;
  }
</script>

{#if membership || offered}
  <Button
    variant={help ? 'primary' : 'default'}
    icon={!membership ? Users : trouble ? WifiOff : Hand}
    label={words}
    onclick={() => (open = membership ? 'help' : 'class')}
  >
    <span class="wide">{words}</span>
  </Button>
{/if}

{#if open === 'class'}
  <ClassDialog onclose={() => (open = undefined)} />
{:else if open === 'help' && membership}
  <Dialog
    title={help ? 'Your hand is up' : 'Ask for help'}
    onclose={() => open === 'help' && (open = undefined)}
  >
    <form class="stack" onsubmit={ask}>
      {#if trouble}
        <Banner tone="warn">
          {trouble.message} You can go on working, and the board catches up by itself.
        </Banner>
      {/if}
      <p>
        While your hand is up, the instructor can read your code for
        {!help || sameLesson(help, here) ? 'this lesson' : 'the lesson that you asked about'} as you write it, and
        what its checks said. That ends when you pass, or when either of you lowers your hand.
      </p>
      {#if !help}
        <Field label="What is the trouble? (optional)">
          <input maxlength={MAX_LINE} enterkeyhint="send" bind:value={note} />
        </Field>
      {/if}
      <div class="row wrap">
        {#if help}
          <Button variant="primary" onclick={lower}>Lower my hand</Button>
        {:else}
          <Button type="submit" variant="primary" icon={Hand}>Raise my hand</Button>
        {/if}
        <Button variant="ghost" onclick={() => (open = 'class')}>What else is shared</Button>
      </div>
    </form>
  </Dialog>
{/if}

<style>
  input {
    font-size: 1rem;
  }
  @media (width < 36rem) {
    .wide {
      display: none;
    }
  }
</style>
