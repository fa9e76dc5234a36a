<script lang="ts">
  import FileArchive from '@lucide/svelte/icons/file-archive';
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import { untrack } from 'svelte';
  import { messageOf } from '../../../common/errors';
  import { CourseError, type ReadFile } from '../../workshop/course/course';
  import { addCourse } from '../../workshop/course/library';
  import { atAddress, inDrop, inFolder, inZip } from '../../workshop/course/places';
  import { describeProblem } from '../../workshop/run/problem';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import { revealed } from '../kit/inert';
  import Spinner from '../kit/Spinner.svelte';
  import { toast } from '../kit/toast.svelte';
  import { carriesFiles, readDrop } from '../projects/dropped';
  import { pickFiles, pickFolder } from '../projects/pick';

  /** `offered` came in a link. Nothing is fetched from it until the user says so. */
  let { offered, onopened }: { offered?: string; onopened: () => void } = $props();

  let address = $state(untrack(() => offered) ?? '');
  let busy = $state(false);
  let faults = $state.raw<string[]>([]);

  async function open(find: () => Promise<ReadFile | undefined>): Promise<void> {
    [busy, faults] = [true, []];
    try {
      const read = await find();
      if (!read) return;
      const { title, stored } = await addCourse(read);
      toast(
        stored
          ? `Opened “${title}”.`
          : `Opened “${title}”, until this tab closes: the browser cannot store it.`,
      );
      onopened();
    } catch (error) {
      faults = error instanceof CourseError ? error.problems.map(describeProblem) : [messageOf(error)];
    } finally {
      busy = false;
    }
  }

  const fromZip = (): Promise<void> =>
    open(() => pickFiles({ accept: '.zip' }).then(([zip]) => zip && inZip(zip)));
  const fromFolder = (): Promise<void> =>
    open(() => pickFolder().then((folder) => folder && inFolder(folder)));

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void open(() => atAddress(address));
  }

  function ondrop(event: DragEvent): void {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    const dropped = readDrop(event);
    void open(() => dropped.then(inDrop));
  }
</script>

<svelte:window {ondrop} ondragover={(event) => carriesFiles(event) && event.preventDefault()} />

<section class="card stack" aria-label="Open a course">
  <h2>{offered ? 'This link offers a course' : 'Open a course'}</h2>
  <p class="muted">
    A course is a folder of markdown and TypeScript. Drop it or its zip on this page, or open it here. Its
    code runs only in the sandbox, and this browser keeps a copy for use offline.
  </p>
  <form class="row wrap" {onsubmit}>
    <input
      class="grow"
      type="url"
      required
      aria-label="Address of a course"
      placeholder="Address of its folder or zip"
      bind:value={address}
    />
    <Button type="submit" variant={offered ? 'primary' : 'default'} disabled={busy}>Open</Button>
    <Button icon={FileArchive} disabled={busy} onclick={fromZip}>Zip</Button>
    <Button icon={FolderOpen} disabled={busy} onclick={fromFolder}>Folder</Button>
    {#if busy}<Spinner />{/if}
  </form>
  {#if faults.length > 0}
    <!-- A drop lands anywhere on the page, which may be far from here. -->
    <div {@attach (banner) => banner.scrollIntoView({ block: 'center' })}>
      <Banner tone="danger" title="The course was not opened.">
        {#each faults.slice(0, 20) as fault, index (index)}<p>{revealed(fault)}</p>{/each}
      </Banner>
    </div>
  {/if}
</section>

<style>
  input {
    min-width: 12rem;
  }
</style>
