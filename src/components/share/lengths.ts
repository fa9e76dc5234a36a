export const QR_LENGTH = 2_953;
/** Not every browser opens a longer address. Past this, a link is shared as a file. */
export const LINK_LENGTH = 60_000;

/** The most that each place takes, in characters. */
export const PLACES = [
  { name: 'Discord', most: 2_000 },
  { name: 'QR code', most: QR_LENGTH },
  { name: 'Slack', most: 4_000 },
  { name: 'Browsers', most: LINK_LENGTH },
];
