import { MAX_MESSAGE_LENGTH, Refusal } from '../../index.ts';
import type { Parameter } from './template.ts';

/** These say what is run, and no value may change that. Among a call's arguments they are names like any other. */
const FIXED_KEYS = new Set(['tool', 'tools', 'workflow', 'agent', 'skills', 'alias', 'pattern', 'kind']);
const ARGUMENT_KEYS = new Set(['args', 'arguments', 'values']);

const NUMBER = /^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

export type Binding = Parameter & { value: string };

/** Puts values where their examples stand. Keys, types and nesting stay as they are. */
export class Substitution {
  /** The parameters whose examples were found. */
  readonly used = new Set<string>();
  /** Those that stand for a number or a truth value, and were given something else. */
  readonly misfits = new Map<string, 'number' | 'boolean'>();
  readonly #byExample: Map<string, Binding>;
  readonly #examples: RegExp;
  readonly #tooLong: string;
  #growth = 0;

  /** `tooLong` is the refusal when the values add more than a message could hold. */
  constructor(bindings: Binding[], tooLong: string) {
    this.#tooLong = tooLong;
    this.#byExample = new Map(bindings.map((binding) => [binding.example, binding]));
    const longestFirst = [...this.#byExample.keys()].sort((a, b) => b.length - a.length);
    this.#examples = new RegExp(longestFirst.map(asWholeWord).join('|') || '(?!)', 'g');
  }

  /** In one pass, so a value that holds another example stays as it is. */
  inText(text: string, encode: (value: string) => string = String): string {
    return text.replace(this.#examples, (example) => encode(this.#take(example)?.value ?? example));
  }

  inData(data: unknown, inArguments = false): unknown {
    if (typeof data === 'string') return this.#inString(data);
    if (typeof data === 'number' || typeof data === 'boolean') return this.#inScalar(data);
    if (Array.isArray(data)) return data.map((item) => this.inData(item, inArguments));
    if (data === null || typeof data !== 'object') return data;
    return Object.fromEntries(
      Object.entries(data).map(([key, item]) => [
        key,
        FIXED_KEYS.has(key) && !inArguments ? item : this.inData(item, inArguments || ARGUMENT_KEYS.has(key)),
      ]),
    );
  }

  /** A string may itself be JSON, as the body of an API call is. */
  #inString(text: string): string {
    const inner = this.#byExample.has(text) ? undefined : parseStructure(text);
    if (inner === undefined) return this.inText(text);
    const changed = JSON.stringify(this.inData(inner, true));
    return changed === JSON.stringify(inner) ? text : changed;
  }

  #inScalar(scalar: number | boolean): number | boolean {
    const binding = this.#take(String(scalar));
    if (!binding) return scalar;
    const { name, value } = binding;
    if (typeof scalar === 'boolean' && /^(?:true|false)$/i.test(value)) return value.toLowerCase() === 'true';
    const isExact = NUMBER.test(value) && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER;
    if (typeof scalar === 'number' && isExact) return Number(value);
    this.misfits.set(name, typeof scalar === 'number' ? 'number' : 'boolean');
    return scalar;
  }

  #take(example: string): Binding | undefined {
    const binding = this.#byExample.get(example);
    if (!binding) return undefined;
    this.used.add(binding.name);
    // A long value in place of a frequent example would otherwise make hundreds of megabytes.
    this.#growth += binding.value.length - example.length;
    if (this.#growth > MAX_MESSAGE_LENGTH) throw new Refusal(this.#tooLong);
    return binding;
  }
}

/** "prod" is not in "product", nor "3" in "1.3". Chinese has no such edges. */
function asWholeWord(example: string): string {
  const escaped = example.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const before = /^\d/.test(example) ? '(?<![A-Za-z0-9]|\\d[.:])' : /^[A-Za-z]/.test(example) ? '(?<![A-Za-z0-9])' : '';
  const after = /\d$/.test(example) ? '(?![A-Za-z0-9]|[.:]\\d)' : /[A-Za-z]$/.test(example) ? '(?![A-Za-z0-9])' : '';
  return before + escaped + after;
}

function parseStructure(text: string): unknown {
  try {
    return /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}
