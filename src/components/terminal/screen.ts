import { FitAddon } from '@xterm/addon-fit';
import { Terminal, type ITheme } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';

/** Links, the clipboard, and setting or reporting colours. Output is not trusted with any of them. */
const IGNORED_OSC = [4, 8, 10, 11, 12, 52];

const HUES = {
  red: '--danger',
  green: '--ok',
  yellow: '--warn',
  blue: '--accent',
  magenta: '--syntax-keyword',
  cyan: '--syntax-string',
};

export interface Screen {
  xterm: Terminal;
  /** Reads the colours and the font from the page again. */
  restyle(): void;
  dispose(): void;
}

/** An xterm that fills `element` and follows its size. */
export function createScreen(element: HTMLElement): Screen {
  const xterm = new Terminal({ scrollback: 5_000, lineHeight: 1.1, minimumContrastRatio: 4.5 });
  const fitter = new FitAddon();
  xterm.loadAddon(fitter);
  for (const code of IGNORED_OSC) xterm.parser.registerOscHandler(code, () => true);
  xterm.attachCustomKeyEventHandler((event) => !isForBrowser(event, xterm.hasSelection()));

  // A hidden pane has no size, and fitting to that would rewrap every line.
  const fit = (): void => void (element.clientWidth > 0 && fitter.fit());
  function restyle(): void {
    const { fontFamily, fontSize } = getComputedStyle(element);
    xterm.options = { fontFamily, fontSize: parseFloat(fontSize), theme: themeOf(element) };
    fit();
  }
  xterm.open(element);
  restyle();
  const observer = new ResizeObserver(fit);
  observer.observe(element);

  return {
    xterm,
    restyle,
    dispose() {
      observer.disconnect();
      xterm.dispose();
    },
  };
}

/** Tab completes, so Shift-Tab is the way out by keyboard. */
function isForBrowser({ key, shiftKey, ctrlKey }: KeyboardEvent, selected: boolean): boolean {
  if (key === 'Tab') return shiftKey;
  return ctrlKey && (key === 'v' || (key === 'c' && selected));
}

/** A token is `light-dark(…)`, which only an element can turn into a colour. */
function themeOf(element: HTMLElement): ITheme {
  const probe = element.appendChild(document.createElement('span'));
  const colour = (token: string): string => {
    probe.style.color = `var(${token})`;
    return getComputedStyle(probe).color;
  };
  const hues = Object.entries(HUES).flatMap(([name, token]) => {
    const bright = `bright${name.charAt(0).toUpperCase()}${name.slice(1)}`;
    return [name, bright].map((key) => [key, colour(token)]);
  });
  const theme = {
    ...Object.fromEntries(hues),
    background: colour('--surface'),
    foreground: colour('--text'),
    cursor: colour('--text'),
    cursorAccent: colour('--surface'),
    selectionBackground: colour('--border-strong'),
    brightBlack: colour('--muted'),
  };
  probe.remove();
  return theme;
}
