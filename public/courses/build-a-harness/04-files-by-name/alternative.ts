import type { Pieces } from 'tabwright';

export const attach: Pieces['attach'] = (message, files) =>
  Object.entries(files)
    .filter(([path]) => message.includes(`@${path}`))
    .map(([path, text]) => ({ path, text }));
