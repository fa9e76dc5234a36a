// Made by build/lesson-types.ts.
declare module 'virtual:lesson-types' {
  const text: string;
  export default text;
}
