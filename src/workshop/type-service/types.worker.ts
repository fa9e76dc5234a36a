import { connect, type Port } from '../../../common/rpc';
import { typeService } from './service';

connect(self as Port, typeService());
