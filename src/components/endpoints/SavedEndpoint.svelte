<script lang="ts">
  import Pencil from '@lucide/svelte/icons/pencil';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { protocolOf, type Endpoint } from '../../model/endpoint';
  import { PRESETS } from '../../model/presets';
  import { isKeyRemembered, keyFor } from '../../store/settings/endpoints';
  import Badge from '../kit/Badge.svelte';
  import Button from '../kit/Button.svelte';
  import { formatCount } from '../kit/format';

  interface Props {
    endpoint: Endpoint;
    isDefault: boolean;
    /** The words on the button that makes this the model in use, if it has one. */
    use?: string;
    onuse: () => void;
    onedit: () => void;
    onremove: () => void;
  }

  let { endpoint, isDefault, use, onuse, onedit, onremove }: Props = $props();

  const window = $derived(endpoint.contextWindow ?? endpoint.reportedWindow);
  const hasKey = $derived(keyFor(endpoint) !== undefined);
  const facts = $derived(
    [
      endpoint.preset !== 'tab' && endpoint.baseUrl,
      window && `${formatCount(window)} tokens`,
      protocolOf(endpoint) === 'text' && 'text protocol',
      hasKey && (isKeyRemembered(endpoint) ? 'key remembered' : 'key kept for this tab'),
    ].filter(Boolean),
  );
  let isRemoving = $state(false);
</script>

<div class="row wrap">
  <div class="words">
    <div class="row wrap">
      <strong>{endpoint.label}</strong>
      <span class="mono truncate">{endpoint.model}</span>
      {#if isDefault}<Badge tone="accent">Default</Badge>{/if}
      {#if !hasKey && PRESETS[endpoint.preset].kind === 'hosted'}<Badge tone="warn">Needs its key</Badge>{/if}
    </div>
    <p class="muted small">{facts.join(' · ')}</p>
  </div>
  <div class="row">
    {#if isRemoving}
      <Button size="sm" variant="danger" onclick={onremove}>
        Remove{endpoint.preset === 'tab' ? ' with its file' : hasKey ? ' with its key' : ''}
      </Button>
      <Button
        size="sm"
        onclick={() => (isRemoving = false)}
        {@attach (button: HTMLElement) => button.focus()}
      >
        Keep
      </Button>
    {:else}
      {#if use}<Button size="sm" onclick={onuse}>{use}</Button>{/if}
      <Button size="sm" variant="ghost" icon={Pencil} label="Change {endpoint.label}" onclick={onedit} />
      <Button
        size="sm"
        variant="ghost"
        icon={Trash}
        label="Remove {endpoint.label}"
        onclick={() => (isRemoving = true)}
      />
    {/if}
  </div>
</div>

<style>
  .words {
    flex: 1 1 14rem;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
