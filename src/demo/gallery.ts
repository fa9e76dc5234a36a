/** The examples, as the home page lists them. `name` is a folder in examples/, and the script that plays on it. */
export const GALLERY = [
  { name: 'shop', title: 'Fix the shop', shows: 'A failing test, and a planted instruction.' },
  {
    name: 'pizza',
    title: 'Mend a broken page',
    shows: 'The tests pass, so the agent clicks the page itself.',
    opensOnPreview: true,
  },
  { name: 'shop-python', title: 'The shop in Python', shows: 'Real Python and unittest, inside the tab.' },
  {
    name: 'durations',
    title: 'A feature, test first',
    shows: 'Tests that fail, then code that makes them pass.',
  },
  {
    name: 'invoices',
    title: 'Refactor three files',
    shows: 'Search, reads that run together, edits in order.',
  },
  { name: 'tip-splitter', title: 'A small web page', shows: 'A change that you can try in the preview.' },
  { name: 'release', title: 'Follow a skill', shows: 'Instructions that are read only when needed.' },
  { name: 'accounts', title: 'A fan-out review', shows: 'Three subagents, each with a context of its own.' },
];
