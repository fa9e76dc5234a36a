import { discover, type Discovery } from '../../model/check/discover';
import { faultOf, type Finding } from '../../model/check/finding';
import type { Endpoint } from '../../model/endpoint';
import { PRESETS, type PresetId } from '../../model/presets';
import { cleanKey } from '../../model/server/headers';
import { addressOf, keepFile } from '../../model/tab/files';
import { isKeyRemembered, keyFor, saveEndpoint, setDefaultEndpoint } from '../../store/settings/endpoints';
import { draftOf, originOf, readDraft, type Draft, type DraftErrors } from './draft';

/** The state of the form that connects one endpoint. */
export class EndpointForm {
  draft: Draft = $state(draftOf({ preset: 'custom' }));
  key = $state('');
  remember = $state(false);
  keyWasCleared = $state(false);
  errors: DraftErrors & { key?: string } = $state.raw({});
  findings: Finding[] = $state.raw([]);
  /** What a running check is waiting for. */
  progress: string | undefined = $state();
  /** Set once a check has passed and the endpoint is saved. */
  connected: Endpoint | undefined = $state.raw();
  private keyOrigin: string | undefined;
  private work = new AbortController();
  private files: File[] = [];

  constructor(private readonly existing?: Endpoint) {
    if (!existing) return;
    this.draft = draftOf(existing);
    this.enterKey(keyFor(existing) ?? '');
    this.remember = isKeyRemembered(existing);
  }

  choose(preset: PresetId): void {
    this.start(draftOf({ id: this.draft.id, preset }));
    if (PRESETS[preset].kind === 'local') void this.fetchModels();
  }

  adopt({ endpoint, fault }: Discovery): void {
    this.start({ ...draftOf(endpoint), id: this.draft.id, label: '', model: endpoint.models[0] ?? '' });
    this.findings = fault ? [fault] : [];
  }

  enterKey(key: string): void {
    this.key = key;
    this.keyWasCleared = false;
    this.keyOrigin = originOf(this.draft);
  }

  openFiles(files: File[]): void {
    this.files = files;
    if (files[0]) this.draft.address = addressOf(files[0]);
    this.edited();
  }

  /** What a check found no longer holds. */
  edited(): void {
    this.cancel();
    this.connected = undefined;
    this.findings = [];
    this.errors = {};
  }

  cancel(): void {
    this.work.abort();
    this.work = new AbortController();
    this.progress = undefined;
  }

  async fetchModels(): Promise<void> {
    const endpoint = this.read();
    if (!endpoint || endpoint.preset === 'tab' || (PRESETS[endpoint.preset].kind === 'hosted' && !this.key))
      return;
    const { signal } = this.work;
    const found = await discover({ ...endpoint, models: [] }, this.key);
    if (signal.aborted) return;
    this.findings = found.fault ? [found.fault] : [];
    this.takeModels(found.endpoint);
  }

  /** Checks the endpoint, and saves it unless something failed. */
  async connect(): Promise<void> {
    this.edited();
    let endpoint = this.read();
    if (!endpoint) return;
    if (PRESETS[endpoint.preset].kind === 'hosted' && !this.key) {
      this.errors = { key: `${PRESETS[endpoint.preset].label} needs a key.` };
      return;
    }
    const { signal } = this.work;
    this.progress = 'Connecting';
    try {
      for (const file of this.files) await keepFile(addressOf(file), file);
      if (!endpoint.model) await this.fetchModels();
      if (this.findings.length > 0) return;
      endpoint = this.read() ?? endpoint;
      const { checkConnection } = await import('../../model/check/check');
      signal.throwIfAborted();
      const result = await checkConnection(endpoint, this.key, {
        signal,
        onFinding: (finding) => (this.findings = [...this.findings, finding]),
        onProgress: (text) => !signal.aborted && (this.progress = text),
      });
      this.draft.models = result.endpoint.models;
      if (result.findings.every(({ status }) => status !== 'failure')) this.save(result.endpoint);
    } catch (error) {
      if (!signal.aborted) this.findings = [await faultOf(error, endpoint, this.key)];
    } finally {
      if (!signal.aborted) this.progress = undefined;
    }
  }

  /** For a server that is not running just now. */
  saveUnchecked(): void {
    this.edited();
    const endpoint = this.read();
    if (endpoint?.model) this.save({ ...endpoint, reportedWindow: this.existing?.reportedWindow });
    else if (endpoint) this.errors = { model: 'Enter the name of a model.' };
  }

  private save(endpoint: Endpoint): void {
    // The check may have told which server it is.
    const isUnnamed = !this.draft.label.trim() && endpoint.preset !== 'custom';
    this.connected = isUnnamed ? { ...endpoint, label: PRESETS[endpoint.preset].label } : endpoint;
    saveEndpoint(this.connected, { key: cleanKey(this.key) ?? '', remember: this.remember });
    if (!this.existing) setDefaultEndpoint(endpoint.id);
  }

  private start(draft: Draft): void {
    this.edited();
    this.draft = draft;
    this.files = [];
    this.enterKey('');
  }

  private takeModels({ models, preset }: Endpoint): void {
    this.draft.models = models;
    // A provider's first model is an arbitrary one, and may be its dearest.
    if (!this.draft.model && PRESETS[preset].kind !== 'hosted') this.draft.model = models[0] ?? '';
  }

  /** Everything that sends or saves starts here, so a key never follows the address to another origin. */
  private read(): Endpoint | undefined {
    const { endpoint, errors } = readDraft($state.snapshot(this.draft));
    this.errors = errors;
    const origin = originOf(this.draft);
    if (!endpoint) return undefined;
    this.keyOrigin ??= origin;
    if (this.key && this.keyOrigin !== origin) {
      this.enterKey('');
      this.keyWasCleared = true;
    }
    return endpoint;
  }
}
