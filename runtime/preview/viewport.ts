export interface Size {
  width: number;
  height: number;
}

export const SCREENS = {
  desktop: { width: 1280, height: 800 },
  phone: { width: 390, height: 844 },
} satisfies Record<string, Size>;

const FILLING = 'position: absolute; inset: 0';
/** On top, and too faint to see. A frame that is hidden, covered or wholly clear gets one animation frame a second, or none. */
const PARKED =
  'position: fixed; top: 0; left: 0; z-index: 99; opacity: 0.001; scale: 0.1; transform-origin: 0 0; pointer-events: none';
const sized = ({ width, height }: Size): string => `width: ${width}px; height: ${height}px`;

/** The box that holds a tab's frame: on a stage where the user sees it, or else parked out of sight. */
export class Viewport {
  readonly element = document.createElement('div');
  readonly #onLost: () => void;
  #stage: HTMLElement | undefined;
  #size: Size | undefined;
  #removed = false;

  /** `onLost` is called where a move has cost the frame its document. */
  constructor(onLost: () => void) {
    this.#onLost = onLost;
    this.#style();
    document.body.append(this.element);
  }

  /** Gives the function that parks it again. With `whileVisible`, it is also parked while the stage is hidden. */
  show(stage: HTMLElement, whileVisible: boolean): () => void {
    const place = (): void => this.#move(whileVisible && stage.clientWidth === 0 ? undefined : stage);
    const observer = new ResizeObserver(place);
    observer.observe(stage);
    place();
    return () => {
      observer.disconnect();
      if (this.#stage === stage) this.#move(undefined);
    };
  }

  /** Holds the box at one size while `work` runs. */
  async at<Result>(size: Size, work: () => Promise<Result>): Promise<Result> {
    this.#size = size;
    this.#style();
    try {
      return await work();
    } finally {
      this.#size = undefined;
      this.#style();
    }
  }

  /** Call it when the box has a new frame. */
  fit(): void {
    for (const frame of this.element.querySelectorAll('iframe')) {
      // A page that sets no background expects white.
      frame.style.cssText = 'width: 100%; height: 100%; border: 0; background: Canvas; color-scheme: light';
      frame.tabIndex = this.#stage ? 0 : -1;
    }
  }

  remove(): void {
    this.#removed = true;
    this.element.remove();
  }

  #move(stage: HTMLElement | undefined): void {
    if (this.#removed || stage === this.#stage) return;
    this.#stage = stage;
    this.#style();
    const parent: HTMLElement & { moveBefore?(node: Node, before: null): void } = stage ?? document.body;
    if (parent.moveBefore && parent.isConnected && this.element.isConnected) {
      // Chromium's tab can crash after a box that is laid out has been moved. So its layout is dropped first.
      this.element.style.display = 'none';
      this.element.getBoundingClientRect();
      parent.moveBefore(this.element, null);
      return this.#style();
    }
    const hadPage = this.element.hasChildNodes();
    this.element.replaceChildren();
    parent.append(this.element);
    if (hadPage) this.#onLost();
  }

  #style(): void {
    const size = this.#size ?? (this.#stage ? undefined : SCREENS.desktop);
    this.element.style.cssText = `${this.#stage ? FILLING : PARKED}; ${size ? sized(size) : ''}`;
    this.element.ariaHidden = this.#stage ? null : 'true';
    this.fit();
  }
}
