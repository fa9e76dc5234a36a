/** The pages that hold the project's code. */
const CLOSED_PAGES = ['preview.html', 'sandbox.html'];

/** Allows no connection of any kind. A content security policy cannot stop WebRTC, or a navigation's first packet. */
const CLOSING_HEADERS = { 'Connection-Allowlist': '()' };

/** What a file of the site is sent with, on top of the headers that all get. */
export const headersFor = (path: string): Record<string, string> =>
  CLOSED_PAGES.includes(path.replace(/^\/+/, '').toLowerCase()) ? CLOSING_HEADERS : {};
