export const isPackagePath = (path: string): boolean => /(^|\/)node_modules(\/|$)/.test(path);
