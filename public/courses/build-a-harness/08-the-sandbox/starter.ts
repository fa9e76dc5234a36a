/** Whether this file of the project is copied into the sandbox. */
export function admit(path: string): boolean {
  return true;
}
