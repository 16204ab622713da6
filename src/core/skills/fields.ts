import { isRecord } from '../../lib/record.ts';
import type { Problem, Skill } from './skill.ts';

type Declared = Pick<Skill, 'version' | 'owner' | 'tools' | 'agents' | 'dependencies'>;

/** Commas and spaces part names, except inside parentheses: `Bash(git add:*) Read`. */
const NAME = /(?:\((?:[^()]|\([^()]*\))*\)|[^\s,，、])+/g;
const VERSION_RANGE = /(?<=.)\s*[@<>=~^].*$/;

export function textOf(value: unknown): string | null {
  return typeof value === 'string' && !/^(?:~|null|)$/i.test(value.trim()) ? value.trim() : null;
}

/** The optional fields. The specification keeps those that it does not name under `metadata`, so both places count. */
export function readDeclared(fields: Record<string, unknown>, warnings: Problem[]): Declared {
  const metadata = isRecord(fields.metadata) ? fields.metadata : {};
  const field = (key: string): unknown => fields[key] ?? metadata[key] ?? metadata[key.replaceAll('-', '_')];
  const list = (key: string, split: (text: string) => string[]): string[] => {
    const value = field(key) ?? [];
    const items: unknown[] = Array.isArray(value) ? value : [value];
    if (items.some((item) => typeof item !== 'string')) warnings.push((t) => t.notList(key));
    const texts = items.flatMap((item) => textOf(item) ?? []);
    return [...new Set(Array.isArray(value) ? rejoin(texts) : texts.flatMap(split))];
  };
  return {
    version: textOf(field('version')),
    owner: textOf(field('owner')) ?? textOf(field('author')),
    tools: list('allowed-tools', names),
    agents: list('allowed-agents', names),
    dependencies: list('dependencies', (text) => text.split(/[,，、\n]/))
      .map((dependency) => dependency.trim().replace(VERSION_RANGE, ''))
      .filter(Boolean),
  };
}

function names(text: string): string[] {
  return text.match(NAME) ?? [];
}

/** In `[Bash(git:*, npm:*), Read]`, YAML splits at the comma inside the parentheses. */
function rejoin(items: string[]): string[] {
  const whole: string[] = [];
  for (const item of items) whole.push(/\([^()]*$/.test(whole.at(-1) ?? '') ? `${whole.pop()}, ${item}` : item);
  return whole;
}
