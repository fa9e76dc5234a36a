import type { Node, Symbol as Field } from 'typescript';
import type { Plugin } from 'vite';

const MODULE = 'virtual:lesson-types';
const SOURCE = 'src/workshop/guest/types.ts';
const HEADER = `// What \`import type { … } from 'tabwright'\` gives: the harness's own types, less the fields no lesson needs.
`;

/** The page and its workers are built apart, and share this. */
let written: Promise<string> | undefined;

/** The module's default export is the text of a lesson's types. */
export function lessonTypes(): Plugin {
  return {
    name: 'lesson-types',
    resolveId: (id) => (id === MODULE ? `\0${id}` : undefined),
    async load(id) {
      if (id !== `\0${MODULE}`) return undefined;
      return `export default ${JSON.stringify(await (written ??= standaloneTypes()))};`;
    },
  };
}

/** A lesson's types with each `Pick` written out, so that the editor in the tab needs no other file. */
async function standaloneTypes(): Promise<string> {
  const [{ default: ts }, { format, resolveConfig }] = await Promise.all([
    import('typescript'),
    import('prettier'),
  ]);
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
  const program = ts.createProgram([SOURCE], { ...options, types: [], lib: ['lib.es2023.d.ts'] });
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(SOURCE);

  const isPick = (node: Node): boolean => ts.isTypeReferenceNode(node) && node.typeName.getText() === 'Pick';
  const isExtendedPick = (node: Node): boolean =>
    ts.isIntersectionTypeNode(node) && node.types.every((part) => isPick(part) || ts.isTypeLiteralNode(part));

  function expanded(node: Node): string {
    if (ts.isImportDeclaration(node)) return '';
    if (isPick(node) || isExtendedPick(node)) {
      // The checker's own order changes with all else that it has read.
      const place = ({ name }: Field): number => node.getText().search(`[,|] '${name}'|\\s${name}\\??:`);
      const fields = checker.getTypeAtLocation(node).getProperties();
      return `{${fields
        .toSorted((a, b) => place(a) - place(b))
        .map(fieldOf)
        .join('')}}`;
    }
    return node.getChildCount() > 0
      ? node
          .getChildren()
          .filter((child) => !ts.isJSDoc(child))
          .map(expanded)
          .join('')
      : node.getFullText();
  }

  function fieldOf(field: Field): string {
    const [declaration] = field.declarations ?? [];
    if (declaration && declaration.getSourceFile() === source)
      return expanded(declaration).replace(/;?$/, ';');
    const comment = ts.displayPartsToString(field.getDocumentationComment(checker)).replaceAll('\n', '\n * ');
    const optional = field.flags & ts.SymbolFlags.Optional;
    const type = checker.getTypeOfSymbol(field);
    const flags = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;
    const text = checker.typeToString(optional ? checker.getNonNullableType(type) : type, undefined, flags);
    const doc = comment.includes('\n') ? `\n/**\n * ${comment}\n */\n` : comment && `\n/** ${comment} */\n`;
    return `${doc}${field.name}${optional ? '?' : ''}: ${text.startsWith('"') ? text.split(' | ').sort().join(' | ') : text};`;
  }

  const text =
    HEADER +
    source?.statements
      .map(expanded)
      .join('')
      .replace(/^.*eslint-disable.*\n/gm, '');
  return format(text, { ...(await resolveConfig(SOURCE)), parser: 'typescript' });
}
