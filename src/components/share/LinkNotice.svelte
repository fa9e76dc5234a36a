<script lang="ts">
  import type { EntryOf, Suggestion } from '../../harness/log/entry';
  import { endpointFromUrl, type Endpoint } from '../../model/endpoint';
  import { saved } from '../endpoints/saved.svelte';
  import Banner from '../kit/Banner.svelte';
  import Button from '../kit/Button.svelte';
  import Dialog from '../kit/Dialog.svelte';
  import { revealed } from '../kit/inert';
  import Lazy from '../kit/Lazy.svelte';
  import { attempt } from '../kit/toast.svelte';
  import { useView } from '../session/view.svelte';

  let { link, onreplay }: { link: EntryOf<'link'>; onreplay: () => void } = $props();

  const view = useView();
  let connecting = $state.raw<Endpoint>();
  let dismissed = $state(false);

  const suggestion = $derived(
    view.writer && !view.settings.model && !dismissed ? link.suggestion : undefined,
  );

  /** How many steps of the present branch came in the link. Any later ones ran here. */
  const recorded = $derived(view.steps.filter(({ request }) => view.received.has(request)).length);

  const choose = (endpoint: string, name: string): Promise<void> =>
    view.session.configure({ model: { kind: 'endpoint', endpoint, name } });

  /** A saved endpoint is used only at the very same address. Any other starts with no key. */
  async function accept({ url, model, api }: Suggestion): Promise<void> {
    const suggested = endpointFromUrl(url, model, api);
    const known = saved.all.find(({ baseUrl }) => baseUrl === suggested.baseUrl);
    if (known) await choose(known.id, model);
    else connecting = suggested;
  }

  function ondone({ id, model }: Endpoint): void {
    connecting = undefined;
    void attempt(() => choose(id, model));
  }
</script>

{#if link.kind === 'run' && recorded > 0}
  {#if recorded === view.steps.length}
    <Banner tone="accent" title="Recorded by its sender.">
      This run came in a link, and none of it was run or checked here.
      {#snippet actions()}<Button size="sm" onclick={onreplay}>Replay</Button>{/snippet}
    </Banner>
  {:else}
    <Banner tone="accent" title="From step {recorded + 1} on, this ran here.">
      What is before that came in a link, as its sender recorded it.
    </Banner>
  {/if}
{/if}
{#if suggestion}
  <Banner title="The sender suggests {revealed(suggestion.model)}" ondismiss={() => (dismissed = true)}>
    at {revealed(suggestion.url)}. It has not been contacted, and would be sent this session's messages and
    files.
    {#snippet actions()}
      <Button size="sm" onclick={() => attempt(() => accept(suggestion))}>Use it</Button>
    {/snippet}
  </Banner>
{/if}
{#if connecting}
  <Dialog title="Connect the suggested model" size="lg" onclose={() => (connecting = undefined)}>
    <Lazy load={() => import('../endpoints/ConnectForm.svelte')}>
      {#snippet children(form)}<form.default existing={connecting} {ondone} />{/snippet}
    </Lazy>
  </Dialog>
{/if}
