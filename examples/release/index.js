export const whisper = (text) => `${text.toLowerCase()}…`;
export const shout = (text) => `${text.toUpperCase()}!`;
