import type { LinkJob, JobResult, Routes } from '../protocol';
import { listOf } from '../../../common/words';
import { endpointFromUrl } from '../../model/endpoint';
import { apiIn } from '../../model/url';
import { makeLink } from '../../share/link/make-link';
import { createSession } from '../../projects/new-session';
import { memoryTables } from '../../store/memory';
import { tableStore } from '../../store/table-store';
import { ask } from './host';
import { receiveFiles } from './receive';

export async function link(job: LinkJob, routes: Routes): Promise<JobResult> {
  const store = tableStore(memoryTables());
  const files = await receiveFiles(routes);
  const record = await createSession(store, { project: job.project, origin: 'folder', files, admit: 'all' });
  const { suggestion, includeSecrets } = job;
  const { token, secretFiles, values } = await makeLink(store, {
    kind: 'playground',
    record,
    history: await store.readEntries(record.id),
    task: job.task,
    preview: job.preview,
    suggestion: suggestion && {
      ...suggestion,
      url: endpointFromUrl(suggestion.url, suggestion.model).baseUrl,
      api: apiIn(suggestion.url),
    },
    secrets: includeSecrets ? 'include' : 'leave-out',
  });

  const leftOut = [
    ...secretFiles,
    ...values.flatMap(({ source = 'a key', removed, places }) =>
      removed ? [`${source} (from ${listOf(places, 3)})`] : [],
    ),
  ];
  if (!includeSecrets && leftOut.length > 0) {
    await ask('warn', `Left out as possible secrets: ${listOf(leftOut)}. --include-secrets keeps them.`);
  }
  await ask('token', token);
  return { exitCode: 0 };
}
