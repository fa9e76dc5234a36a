/** The text of each .py file in library/, by its path there. Made by build/python.ts. */
declare module 'virtual:python-library' {
  const library: Record<string, string>;
  export default library;
}
