export const clamp = ({ text }: { text: string }) => text.split('\n').slice(-3).join('\n').slice(-100);
