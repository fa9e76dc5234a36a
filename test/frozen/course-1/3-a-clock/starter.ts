import type { Tool } from 'tabwright';

export const tools: Tool[] = [];
