import { forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import { launchesOf } from './launchers';
import { textOf, wordOf, type ParsedCommand, type Word } from './word';

/** One thing that a line of shell may do. */
export type Step =
  | { kind: 'command'; command: ParsedCommand }
  | { kind: 'redirect'; access: 'read' | 'write'; target: Word }
  | { kind: 'unknown'; text: string };

/** How many times `sh -c`, `env` and their kin may wrap one another. */
const MAX_DEPTH = 8;

const DEVICE = /^\/dev\/(null|zero|u?random|tty|std(in|out|err)|fd\/\d+)$/;

/** Every step of every branch, substitution and function body, whether or not it would be reached. */
export function stepsOf(source: string, depth = 0): Step[] {
  const steps: Step[] = [];
  const visit = (node: SyntaxNode): void => {
    steps.push(...ownSteps(node, source, depth));
    forEachChild(node, visit);
  };
  visit(parse(source));
  return steps;
}

/** The command itself, and whatever it starts. */
export function stepsOfCommand(command: ParsedCommand, depth = 0): Step[] {
  const unknown: Step = { kind: 'unknown', text: textOf(command) };
  const [program] = command.words;
  if (depth > MAX_DEPTH || (program && program.kind !== 'literal')) return [unknown];
  const launched = launchesOf(command.words).flatMap((launch) => {
    if (launch === 'unknown') return [unknown];
    if ('source' in launch) return stepsOf(launch.source, depth + 1);
    return stepsOfCommand({ env: [], words: launch.words }, depth + 1);
  });
  return [{ kind: 'command', command }, ...launched];
}

function ownSteps(node: SyntaxNode, source: string, depth: number): Step[] {
  switch (node.type) {
    case 'Script':
      return node.errors?.length ? [{ kind: 'unknown', text: source }] : [];
    case 'CommandExpansion':
    case 'ArithmeticCommandExpansion':
    case 'ProcessSubstitution':
      return node.script ? [] : [{ kind: 'unknown', text: node.text }];
    case 'For':
      // A loop over PATH changes what every command in it means.
      return /^[A-Z_]{3,}$/.test(node.name.value)
        ? [{ kind: 'unknown', text: `for ${node.name.value}` }]
        : [];
    case 'Redirect':
      return redirectSteps(node);
    case 'Command': {
      const env = node.prefix.filter((part) => part.type === 'Assignment').map(wordOf);
      const words = node.name ? [node.name, ...node.args].map(wordOf) : [];
      return env.length + words.length > 0 ? stepsOfCommand({ env, words }, depth) : [];
    }
    default:
      return [];
  }
}

function redirectSteps({ operator, target }: Redirect): Step[] {
  if (!target) return [];
  const word = wordOf(target);
  const copiesDescriptor = operator.endsWith('&') && /^(\d+-?|-)$/.test(word.text);
  if (copiesDescriptor || DEVICE.test(word.text)) return [];
  return [{ kind: 'redirect', access: operator.includes('>') ? 'write' : 'read', target: word }];
}
