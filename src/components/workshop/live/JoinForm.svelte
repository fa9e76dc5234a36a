<script lang="ts">
  import { messageOf } from '../../../../common/errors';
  import { Joining, MAX_NAME } from '../../../../common/live-class';
  import { learner } from '../../../workshop/progress';
  import Button from '../../kit/Button.svelte';
  import Field from '../../kit/Field.svelte';
  import { attendance } from './attendance.svelte';
  import WhatIsSeen from './WhatIsSeen.svelte';

  let { onjoined, ondecline }: { onjoined: () => void; ondecline: () => void } = $props();

  let name = $state(learner().name.slice(0, MAX_NAME));
  let handsIn = $state(false);
  let busy = $state(false);
  let error = $state<string>();

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const given = Joining.shape.name.safeParse(name).data;
    error = given ? undefined : 'Give a name that the instructor will know you by.';
    if (!given || busy) return;
    // Read now, since joining takes this form off the page.
    const done = onjoined;
    busy = true;
    await attendance.join(given, handsIn).then(done, (reason) => (error = messageOf(reason)));
    busy = false;
  }
</script>

<form class="stack" {onsubmit}>
  <WhatIsSeen {handsIn} onchange={(on) => (handsIn = on)} />
  <Field label="Your name in the class" {error}>
    <input maxlength={MAX_NAME} autocomplete="name" enterkeyhint="go" bind:value={name} />
  </Field>
  <div class="row wrap">
    <Button type="submit" variant="primary" disabled={busy}>Join</Button>
    <Button variant="ghost" onclick={ondecline}>Not now</Button>
    <span class="muted small">Every lesson works without joining, and you can leave at any time.</span>
  </div>
</form>

<style>
  /* Any smaller, and a phone zooms in on it. */
  input {
    font-size: 1rem;
  }
</style>
