import { expose } from 'comlink';
import { typeService } from './service';

expose(typeService());
