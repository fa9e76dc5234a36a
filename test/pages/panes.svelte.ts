import { mount } from 'svelte';
import PreviewPane from '../../src/components/preview/PreviewPane.svelte';
import TerminalPane from '../../src/components/terminal/TerminalPane.svelte';
import '../../src/styles/tokens.css';
import '../../src/styles/base.css';

const target = document.querySelector('main');

function showPreview(given) {
  const props = $state({ ports: [], paths: [], revision: 0, ...given });
  mount(PreviewPane, { target, props });
  return props;
}

const showTerminal = (open) => mount(TerminalPane, { target, props: { open } });

Object.assign(window, { showPreview, showTerminal });
