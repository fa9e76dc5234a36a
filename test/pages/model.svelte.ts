// The endpoint settings, the picker, and `worker.ask` to send one request from a worker as a session does.
import { connect } from '../../common/rpc';
import { mount } from 'svelte';
import EndpointSettings from '../../src/components/endpoints/EndpointSettings.svelte';
import ModelPicker from '../../src/components/endpoints/ModelPicker.svelte';
import * as store from '../../src/store/settings/endpoints';
import '../../src/styles/base.css';
import '../../src/styles/tokens.css';

const picker = $state({ value: undefined, onchange: (choice) => (picker.value = choice) });
mount(EndpointSettings, { target: document.querySelector('#settings') });
mount(ModelPicker, { target: document.querySelector('#picker'), props: picker });

const worker = connect(new Worker(new URL('./model-worker.ts', import.meta.url), { type: 'module' })).peer;
Object.assign(window, { store, worker, choice: () => $state.snapshot(picker.value) });
