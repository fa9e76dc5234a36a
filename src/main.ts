import { mount } from 'svelte';
import App from './routes/App.svelte';
import './styles/tokens.css';
import './styles/base.css';

mount(App, { target: document.getElementById('app') ?? document.body });
