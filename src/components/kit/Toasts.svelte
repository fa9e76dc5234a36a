<script lang="ts">
  import { download } from '../../sandbox/download';
  import Banner from './Banner.svelte';
  import Button from './Button.svelte';
  import { attempt, dismiss, toasts } from './toast.svelte';

  const isDownloading = $derived($download !== undefined);
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);

  /** As a popover that is shown anew for each toast, it stays above any open dialog. */
  function raise(node: HTMLElement): void {
    node.togglePopover(false);
    node.togglePopover(toasts().length > 0 || isDownloading);
  }
</script>

<div class="toasts" popover="manual" {@attach raise}>
  {#if $download}
    <div class="toast download">
      <Banner>
        <label>
          Downloading {$download.name}, which is needed only once.
          <progress value={$download.loaded} max={$download.total}></progress>
        </label>
        <span aria-hidden="true">{megabytes($download.loaded)} of {megabytes($download.total)} MB</span>
      </Banner>
    </div>
  {/if}
  {#each toasts() as toast (toast)}
    <div class="toast">
      <Banner tone={toast.tone} ondismiss={() => dismiss(toast)}>
        {toast.message}
        {#snippet actions()}
          {#if toast.action}
            {const { label, run } = $derived(toast.action)}
            <Button
              size="sm"
              onclick={() => {
                void attempt(run);
                dismiss(toast);
              }}
            >
              {label}
            </Button>
          {/if}
        {/snippet}
      </Banner>
    </div>
  {/each}
</div>

<style>
  .toasts {
    inset: auto 0 0 auto;
    width: min(29.5rem, 100vw);
    max-height: 60dvh;
    padding: 0 0.75rem 0.75rem;
    overflow: auto;
    border: 0;
    background: none;
    color: inherit;
  }
  /* A phone has its buttons at the bottom. */
  @media (width < 50rem) {
    .toasts {
      inset: 2.5rem 0 auto auto;
    }
  }
  .toast {
    margin-top: 0.5rem;
    border-radius: var(--radius);
    box-shadow: var(--shadow);
  }
  /* A copy that the browser has kept arrives before this shows. */
  .download {
    animation: appear 0s 0.3s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  progress {
    display: block;
    width: 100%;
    margin-block: 0.25rem;
    accent-color: var(--accent);
  }
</style>
