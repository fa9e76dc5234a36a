import bash from 'highlight.js/lib/languages/bash';
import css from 'highlight.js/lib/languages/css';
import diff from 'highlight.js/lib/languages/diff';
import javascript from 'highlight.js/lib/languages/javascript';
import json from 'highlight.js/lib/languages/json';
import python from 'highlight.js/lib/languages/python';
import sql from 'highlight.js/lib/languages/sql';
import typescript from 'highlight.js/lib/languages/typescript';
import xml from 'highlight.js/lib/languages/xml';
import yaml from 'highlight.js/lib/languages/yaml';
import { createLowlight } from 'lowlight';

const lowlight = createLowlight({ bash, css, diff, javascript, json, python, sql, typescript, xml, yaml });
lowlight.registerAlias({ bash: ['shell', 'console'], xml: ['svelte', 'vue'] });

export interface Span {
  text: string;
  /** The name of a colour token. */
  colour?: string;
}

const SCOPES = {
  'syntax-keyword': ['keyword', 'name', 'selector-tag', 'meta'],
  'syntax-string': ['string', 'regexp'],
  'syntax-number': ['number', 'literal', 'variable', 'symbol'],
  'syntax-name': ['title', 'attr', 'attribute', 'built_in', 'type', 'selector-class', 'selector-id'],
  'syntax-comment': ['comment'],
  ok: ['addition'],
  danger: ['deletion'],
  text: ['subst'],
};
const COLOURS = new Map(
  Object.entries(SCOPES).flatMap(([colour, scopes]) => scopes.map((scope) => [`hljs-${scope}`, colour])),
);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function spansOf(node: Node, inherited?: string): Span[] {
  if (node.type === 'text') return [{ text: node.value, colour: inherited }];
  if (node.type !== 'element') return [];
  const [scope] = [node.properties.className].flat();
  return node.children.flatMap((child) => spansOf(child, COLOURS.get(String(scope)) ?? inherited));
}

/** Text and colours, never HTML. */
export function highlight(code: string, language: string): Span[] {
  if (!lowlight.registered(language)) return [{ text: code }];
  return lowlight.highlight(language, code).children.flatMap((node) => spansOf(node));
}
