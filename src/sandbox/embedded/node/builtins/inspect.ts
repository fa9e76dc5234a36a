import { extracted, resetInspect } from './inspect-library.ts';

resetInspect();

export const { inspect, format, formatWithOptions, stripVTControlCharacters, getStringWidth } = extracted;
