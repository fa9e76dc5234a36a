import { Observable } from '../../common/observable.ts';

/** A large program that a sandbox of this page is fetching, at its first use. */
export interface Download {
  name: string;
  loaded: number;
  total: number;
}

export const download = new Observable<Download | undefined>(undefined);
