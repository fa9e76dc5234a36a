/** What a new project can start from. `name` is a folder in starters/, and `styles` is where it gets their one style sheet. */
export const STARTERS = [
  {
    name: 'page',
    title: 'Plain page',
    holds: 'HTML, CSS and JavaScript, with nothing to install.',
    example: 'A flashcard page for Spanish verbs that keeps score',
    styles: 'style.css',
  },
  {
    name: 'react',
    title: 'React',
    holds: 'React on Vite, with hot reload and Vitest.',
    example: 'A kanban board with three columns and a search field',
    styles: 'src/style.css',
  },
  {
    name: 'svelte',
    title: 'Svelte',
    holds: 'Svelte 5 on Vite, with hot reload and Vitest.',
    example: 'A habit tracker with a streak for each habit',
    styles: 'src/style.css',
  },
  {
    name: 'node',
    title: 'Node service',
    holds: 'An Express API with tests, and a page that uses it.',
    example: 'A link shortener that counts its visits',
    styles: 'public/style.css',
  },
  {
    name: 'python',
    title: 'Python',
    holds: 'A Flask app with pytest.',
    example: 'A reading list with ratings, kept in SQLite',
    styles: 'static/style.css',
  },
] as const;

export type Starter = (typeof STARTERS)[number];
