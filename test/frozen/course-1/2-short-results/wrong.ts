export const clamp = ({ text }: { text: string }) => text.slice(0, 100);
