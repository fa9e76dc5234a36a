<script lang="ts">
  import LogIn from '@lucide/svelte/icons/log-in';
  import { leaveToSignIn } from '../../store/settings/sign-in';
  import Button from '../kit/Button.svelte';
  import { attempt } from '../kit/toast.svelte';

  let { remember }: { remember: boolean } = $props();

  // OpenRouter sends people back only to https or to their own machine, and its page refuses to be framed.
  const isPossible = isSecureContext && window === window.top;
</script>

{#if isPossible}
  <div class="row wrap">
    <Button icon={LogIn} onclick={() => attempt(() => leaveToSignIn(remember))}>
      Sign in with OpenRouter
    </Button>
    <span class="muted small">Hosted models, some of them free, with no key to paste.</span>
  </div>
{/if}
