import { messageOf } from '../../../common/errors';
import { headerOf, type Loaded } from '../protocol';
import { blobUrl, textOf, UNLOADABLE, type Page } from './page';
import type { Scripts } from './scripts';

const CSS_ADDRESS =
  /(@import\s*)?(?:url\(\s*(?:"([^"]*)"|'([^']*)'|([^)\s]*))\s*\))|(@import\s*)["']([^"']*)["']/gi;
const SCRIPT_TYPE = /^(module|(text|application)\/javascript)?$/i;

/** Under `Connection-Allowlist`, Chromium answers WebRTC in an inner frame by ending the process, and the runtime with it. */
const WITHOUT_WEBRTC =
  '<script>delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection</script>';

/** The attributes that load something, by the elements that have them. */
const LOADING: [selector: string, attribute: string][] = [
  ['script, img, source, video, audio, track, input', 'src'],
  ['video', 'poster'],
  ['link[rel~=stylesheet], image', 'href'],
];

/** Swaps each address on the site for a blob of its content, which is all that the frame may load. */
export class Resources {
  readonly #page: Page;
  readonly #scripts: Scripts;
  /** The address that each blob stands for, which is what the page should read back. */
  readonly #addresses = new Map<string, string>();
  readonly #sprites = new Map<string, Promise<void>>();
  readonly #media = new Map<string, Promise<string>>();

  constructor(page: Page, scripts: Scripts) {
    this.#page = page;
    this.#scripts = scripts;
  }

  /** For the page as it was served, before any of it runs. `html` is its text. */
  async prepare(source: Document, base: string, html: string): Promise<void> {
    // Hints open connections that no policy governs, and the rest would only be refused.
    for (const hint of source.querySelectorAll('link:not([rel~=stylesheet])')) hint.remove();
    for (const frame of source.querySelectorAll('iframe[src], frame[src]')) {
      this.#page.report(`The preview does not load inner frames, such as ${frame.getAttribute('src')}.`);
      frame.removeAttribute('src');
    }
    for (const map of source.querySelectorAll('script[type=importmap]')) this.#takeAliases(map, base);
    const text = html.replace(/\r\n?/g, '\n');
    await Promise.all(
      [...source.querySelectorAll('*')].flatMap((element) => [
        this.#adopt(element, base),
        this.#code(element, base, text),
      ]),
    );
    source.head.prepend(...this.#scripts.takeImportMap());
  }

  /** The address on the site that a blob stands for. */
  addressOf(blob: string): string | undefined {
    return this.#addresses.get(blob) ?? this.#scripts.addresses.get(blob);
  }

  /** For what scripts add later. */
  watch(): void {
    const adopt = (node: Node | null): void => {
      if (node instanceof Element && !(node instanceof HTMLScriptElement))
        void this.#adopt(node, document.baseURI);
    };
    new MutationObserver((records) => {
      for (const { target, addedNodes } of records) {
        adopt(target);
        for (const node of addedNodes) {
          if (node instanceof Element) [node, ...node.querySelectorAll('*')].forEach(adopt);
        }
      }
    }).observe(document, {
      subtree: true,
      childList: true,
      attributeFilter: ['src', 'srcset', 'srcdoc', 'href', 'poster', 'style'],
    });
    // These start loading at once, even outside the document.
    for (const type of [HTMLImageElement, HTMLScriptElement, HTMLMediaElement])
      this.#intercept(type.prototype, 'src');
    this.#intercept(HTMLLinkElement.prototype, 'href');
    this.#interceptImageAttribute();
    window.Audio = new Proxy(Audio, {
      construct: (Real, [src]) => Object.assign(new Real(), src && { src }),
    });
  }

  #intercept(prototype: Element, property: string): void {
    const real = Object.getOwnPropertyDescriptor(prototype, property);
    const addresses = this.#addresses;
    const latest = new WeakMap<Element, string>();
    const assign = async (element: Element, value: string): Promise<void> => {
      latest.set(element, value);
      const url = value && this.#page.own(value);
      const address = url ? await this.#addressFor(element, url) : value;
      document.head.append(...this.#scripts.takeImportMap());
      if (latest.get(element) === value) real?.set?.call(element, address);
    };
    Object.defineProperty(prototype, property, {
      ...real,
      get() {
        const address: string = real?.get?.call(this);
        return addresses.get(address) ?? address;
      },
      set(value) {
        void assign(this, String(value));
      },
    });
  }

  /** React sets `src` as an attribute. The browser would refuse it, and the page would hear of an error. */
  #interceptImageAttribute(): void {
    const page = this.#page;
    HTMLImageElement.prototype.setAttribute = function (name, value) {
      if (name === 'src' && value && page.own(String(value))) this.src = value;
      else Element.prototype.setAttribute.call(this, name, value);
    };
  }

  async #adopt(element: Element, base: string): Promise<void> {
    const change = async (name: string, convert: (value: string) => Promise<string>): Promise<void> => {
      const value = element.getAttribute(name);
      const converted = value && (await convert(value));
      if (converted && converted !== value && element.getAttribute(name) === value) {
        element.removeAttribute('integrity');
        element.setAttribute(name, converted);
      }
    };
    const address = async (value: string): Promise<string> => {
      const url = this.#page.own(value, base);
      return url ? this.#addressFor(element, url) : value;
    };
    if (element instanceof HTMLIFrameElement && element.srcdoc && !element.srcdoc.startsWith(WITHOUT_WEBRTC))
      element.srcdoc = WITHOUT_WEBRTC + element.srcdoc;
    for (const [selector, name] of LOADING) if (element.matches(selector)) await change(name, address);
    await change('srcset', (list) =>
      replaceEach(list, /(?<=^\s*|,\s+)[^\s,]\S*?(?=,?(\s|$))/g, ([one]) => address(one)),
    );
    if (element.localName === 'use') {
      for (const name of ['href', 'xlink:href'])
        await change(name, (value) => this.#symbol(element, value, base));
    }
    await change('style', (css) => this.#css(css, base, []));
    if (element.localName !== 'style') return;
    const css = element.textContent;
    const converted = await this.#css(css, base, []);
    if (converted !== css && element.textContent === css) element.textContent = converted;
  }

  async #code(element: Element, base: string, html: string): Promise<void> {
    // Blank lines and a name make a stack tell the code's true place in the page.
    const rewritten = async (code: string): Promise<string> => {
      const above = html.slice(0, Math.max(0, html.indexOf(code))).replace(/[^\n]+/g, '');
      const { origin, pathname } = this.#page.url;
      return (
        code && `${await this.#scripts.inline(above + code, base)}\n//# sourceURL=${origin}${pathname}\n`
      );
    };
    for (const handler of [...element.attributes].filter(({ name }) => name.startsWith('on'))) {
      handler.value = await rewritten(handler.value);
    }
    if (element.localName === 'script' && SCRIPT_TYPE.test(element.getAttribute('type') ?? '')) {
      element.textContent = await rewritten(element.textContent);
    }
  }

  #takeAliases(map: Element, base: string): void {
    map.remove();
    try {
      const imports: Record<string, string> = JSON.parse(map.textContent).imports ?? {};
      for (const [name, target] of Object.entries(imports))
        this.#scripts.aliases.set(name, new URL(target, base).href);
    } catch (error) {
      this.#page.report(`The import map is not valid: ${messageOf(error)}`);
    }
  }

  async #addressFor({ localName }: Element, url: URL): Promise<string> {
    const address = await (localName === 'script'
      ? this.#scripts.address(url)
      : localName === 'link'
        ? this.#stylesheet(url, [])
        : this.#medium(url));
    if (address !== UNLOADABLE) this.#addresses.set(address, url.href);
    return address;
  }

  /** `<use>` takes nothing from a blob in a frame without an origin, so its file is put into the page. */
  async #symbol({ ownerDocument }: Element, reference: string, base: string): Promise<string> {
    const url = !reference.startsWith('#') && this.#page.own(reference, base);
    if (!url) return reference;
    const insert = (loaded: Loaded | undefined): void => {
      if (!loaded) return;
      const sprite = new DOMParser().parseFromString(textOf(loaded), 'image/svg+xml').documentElement;
      sprite.setAttribute('style', 'position: absolute; width: 0; height: 0');
      sprite.ariaHidden = 'true';
      ownerDocument.documentElement.append(sprite);
    };
    const inserted = this.#sprites.get(url.pathname) ?? this.#page.resource(url, 'image').then(insert);
    this.#sprites.set(url.pathname, inserted);
    await inserted;
    return url.hash;
  }

  async #medium({ origin, pathname, search, hash }: URL): Promise<string> {
    const href = origin + pathname + search;
    const address =
      this.#media.get(href) ??
      this.#page
        .resource(new URL(href), 'image')
        .then((loaded) => (loaded ? blobUrl(loaded.body, headerOf(loaded, 'content-type')) : UNLOADABLE));
    this.#media.set(href, address);
    return (await address) + hash;
  }

  async #stylesheet(url: URL, importers: string[]): Promise<string> {
    const loaded = !importers.includes(url.href) && (await this.#page.resource(url, 'style'));
    if (!loaded) return UNLOADABLE;
    return blobUrl(
      await this.#css(textOf(loaded), url.href, [...importers, url.href]),
      'text/css;charset=utf-8',
    );
  }

  #css(css: string, base: string, importers: string[]): Promise<string> {
    return replaceEach(
      css,
      CSS_ADDRESS,
      async ([whole, importUrl, double, single, bare, importText, quoted]) => {
        const reference = double ?? single ?? bare ?? quoted;
        const url = reference && !reference.startsWith('#') && this.#page.own(reference, base);
        if (!url) return whole;
        if (importUrl ?? importText) return `@import url("${await this.#stylesheet(url, importers)}")`;
        return `url("${await this.#medium(url)}")`;
      },
    );
  }
}

async function replaceEach(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray) => Promise<string>,
): Promise<string> {
  const replacements = await Promise.all([...text.matchAll(pattern)].map(replace));
  return text.replace(pattern, () => replacements.shift() ?? '');
}
