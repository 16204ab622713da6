import { type Document, isCollection, isMap, isNode, isScalar, parseDocument } from 'yaml';
import { messageOf } from '../../lib/errors.ts';
import type { Problem } from './skill.ts';

const MAX_REPAIRS = 20;
const OPENING = /^\s*---+[ \t]*\n/;
const CLOSING = /^(?:---+|\.\.\.)[ \t]*$/m;
const ENTRY = /^( *)([\w-]+):(?:[ \t]+(.*))?$/;
/** A block scalar, or a bracket or quote that may never close: broken YAML, not prose. */
const STRUCTURE = /^[|>[{"']/;
/** Prose that only begins like YAML, as `[file] [branch]` and `"Ship it" means…` do. */
const PROSE = /^(?:\[[^[\]]*\]|"[^"]*"|'[^']*')\s*[^\s#]/;

export interface Frontmatter {
  fields: Record<string, unknown>;
  body: string;
  warnings: Problem[];
}

export function readFrontmatter(source: string): Frontmatter | { reason: Problem } {
  const text = source.replace(/\r\n?/g, '\n');
  const opening = OPENING.exec(text)?.[0];
  if (!opening) return { reason: (t) => t.noFrontmatter };
  const rest = text.slice(opening.length);
  const closing = CLOSING.exec(rest);
  if (!closing) return { reason: (t) => t.unclosed };

  const warnings: Problem[] = [];
  // Text pasted from a web page has no-break spaces where YAML needs plain ones.
  let yaml = rest.slice(0, closing.index).replace(/^[ \u00a0]*(?:[\w-]+:\u00a0)?/gm, (s) => s.replace(/\u00a0/g, ' '));
  let document = parse(yaml);
  const linesBefore = opening.split('\n').length - 1;
  for (let error = document.errors[0]; error; error = document.errors[0]) {
    const line = yaml.slice(0, error.pos[0]).split('\n').length;
    const repair = warnings.length < MAX_REPAIRS ? quoteValueAt(yaml, line) : null;
    const { message } = error;
    if (!repair) return { reason: (t) => t.badYaml(linesBefore + line, message) };
    warnings.push((t) => t.unquoted(repair.key));
    yaml = repair.yaml;
    document = parse(yaml);
  }
  try {
    const fields = fieldsOf(document, yaml, warnings);
    return { fields, body: rest.slice(closing.index + closing[0].length).trim(), warnings };
  } catch (error) {
    // Aliases are resolved only now, and may be unknown or too many.
    return { reason: (t) => t.badYaml(linesBefore + 1, messageOf(error)) };
  }
}

/** Under the failsafe schema every value is text, so version 1.10 does not become 1.1. */
function parse(yaml: string): Document {
  return parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false, logLevel: 'error' });
}

/** Quotes the value that `line` belongs to, with the lines that continue it. Null if that would be a guess. */
function quoteValueAt(yaml: string, line: number): { key: string; yaml: string } | null {
  const lines = yaml.split('\n');
  const start = lines.slice(0, line).findLastIndex((text) => ENTRY.test(text));
  const [, indent = '', key, first = ''] = ENTRY.exec(lines[start] ?? '') ?? [];
  const after = lines.findIndex((text, index) => index > start && text.trim() && text.search(/\S/) <= indent.length);
  const end = after < 0 ? lines.length : after;
  const value = fold([first, ...lines.slice(start + 1, end)].join(' '));
  const isProse = !STRUCTURE.test(value) || PROSE.test(value);
  if (!key || line > end || !isProse || !(first || key === 'description')) return null;
  return { key, yaml: lines.toSpliced(start, end - start, `${indent}${key}: ${JSON.stringify(value)}`).join('\n') };
}

function fieldsOf(document: Document, yaml: string, warnings: Problem[]): Record<string, unknown> {
  const fields = new Map<string, unknown>();
  if (!isMap(document.contents)) return {};
  for (const { key: written, value } of document.contents.items) {
    const key = String(written).toLowerCase().replaceAll('_', '-');
    if (fields.has(key)) warnings.push((t) => t.repeatedKey(key));
    if (key === 'description' && isCollection(value) && value.range && value.items.length > 0) {
      // "Use when: …" on a line of its own is a sentence to its author and a mapping to YAML.
      fields.set(key, fold(yaml.slice(value.range[0], value.range[1])));
      warnings.push((t) => t.unquoted(key));
      continue;
    }
    // A comment has a space after its #. A channel or a tag has none.
    if (key === 'description' && isScalar(value) && value.type === 'PLAIN' && /^\S/.test(value.comment ?? '')) {
      warnings.push((t) => t.comment);
    }
    fields.set(key, isNode(value) ? value.toJS(document) : null);
  }
  return Object.fromEntries(fields);
}

function fold(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
