import { parse } from 'yaml';
import { isRecord } from '../../lib/record.ts';
import type { Problem, Skill, SkillInput } from './skill.ts';

const SCHEMA_HEADING = /^(?:inputs?[ _-]?schema|输入\s*(?:schema|结构|参数))[:：]?$/i;
const FENCE = /^\s*(`{3,}|~{3,})/;
/** `${{ … }}` belongs to GitHub Actions, which many skills quote. */
export const PLACEHOLDER = /(?<!\$)\{\{\s*([\p{L}_][\p{L}\p{N}_.-]*)\s*\}\}/gu;
const LISTED = /^(?:[-*+]|\d+\.|\|)\s*[`*]*([\p{L}_][\p{L}\p{N}_-]*)(.*)$/u;
const TABLE_RULE = /^\|[\s:|-]+$/;
const STATED_DEFAULT =
  /(?:\bdefault(?:s to |:|(?= [\d`"]))|默认值?[为是:：]?)\s*(`[^`]*`|"[^"]*"|[^,;()，；（）。|]+)/i;
const NO_DEFAULT = /^(?:[-–—]?|n\/a|无)$/i;

interface Section {
  code: string[];
  prose: string[];
}

export function readInputs(body: string, warnings: Problem[]): Pick<Skill, 'inputs' | 'placeholders'> {
  const placeholders = [...new Set([...body.matchAll(PLACEHOLDER)].flatMap((match) => match[1] ?? []))];
  const section = schemaSection(body);
  if (!section) return { inputs: [], placeholders };
  const inputs = fromSchema(section.code.join('\n')) ?? fromProse(section.prose);
  if (!inputs) warnings.push((t) => t.badSchema);
  for (const placeholder of placeholders) {
    const [name] = placeholder.split('.');
    if (inputs && !inputs.some((input) => input.name === name)) warnings.push((t) => t.undeclared(placeholder));
  }
  return { inputs: inputs ?? [], placeholders };
}

/** What stands between the heading and the next, with only its first code block. A # inside a fence is no heading. */
function schemaSection(body: string): Section | null {
  let section: Section | null = null;
  let fence: string | null = null;
  let blocks = 0;
  for (const line of body.split('\n')) {
    const mark = FENCE.exec(line)?.[1];
    if (fence) {
      if (mark?.startsWith(fence)) fence = null;
      else if (blocks === 1) section?.code.push(line);
    } else if (mark) {
      fence = mark;
      if (section) blocks++;
    } else if (/^#{1,6}\s/.test(line)) {
      if (section) break;
      if (SCHEMA_HEADING.test(line.replace(/[#*]/g, '').trim())) section = { code: [], prose: [] };
    } else section?.prose.push(line);
  }
  return section;
}

/** JSON Schema, or a plain mapping from each name to its type; in JSON or YAML. */
function fromSchema(code: string): SkillInput[] | null {
  let schema: unknown;
  try {
    schema = parse(code.replace(/\u00a0/g, ' '), { logLevel: 'error' });
  } catch {
    return null;
  }
  if (!isRecord(schema)) return null;
  const required: unknown[] = Array.isArray(schema.required) ? schema.required : [];
  const properties = isRecord(schema.properties) ? schema.properties : schema.type === 'object' ? {} : schema;
  return Object.entries(properties).map(([name, rules]) => ({
    name,
    required: required.includes(name) || (isRecord(rules) && rules.required === true),
    ...(isRecord(rules) && 'default' in rules && { default: rules.default }),
  }));
}

function fromProse(lines: string[]): SkillInput[] | null {
  const header = lines.find((_line, index) => TABLE_RULE.test(lines[index + 1] ?? ''));
  const column = header?.split('|').findIndex((cell) => /default|默认/i.test(cell)) ?? -1;
  const inputs = lines.flatMap((line, index): SkillInput[] => {
    const [, name, rest = ''] = LISTED.exec(line) ?? [];
    if (!name || TABLE_RULE.test(lines[index + 1] ?? '')) return [];
    const required = /(?<!not )\brequired\b|(?<!非)必填|\|\s*(?:yes|是)\s*\|/i.test(rest);
    const written = (line.split('|')[column] ?? STATED_DEFAULT.exec(rest)?.[1] ?? '').trim();
    const value = written.replace(/^[`"“']|[`"”'.。]+$/g, '');
    return [{ name, required, ...(!NO_DEFAULT.test(value) && { default: value }) }];
  });
  return inputs.length > 0 ? inputs : null;
}
