// Made by build/text-bundles.ts.

declare module 'virtual:container-helper' {
  const files: Record<string, string>;
  export default files;
}

declare module 'virtual:preview-frame' {
  const files: { 'main.js': string };
  export default files;
}

declare module 'virtual:preview-hosted' {
  const files: { 'hosted.js': string };
  export default files;
}

declare module 'virtual:preview-driver' {
  const files: { 'main.js': string };
  export default files;
}

declare module 'virtual:preview-camera' {
  const files: { 'camera.js': string };
  export default files;
}
