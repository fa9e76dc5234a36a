export const clamp = ({ text }: { text: string }) => text;
