import picomatch from 'picomatch';
import { shorten } from '../wording/format.ts';
import { type Filled, fillPlaceholders } from './placeholders.ts';
import { nameKey, type Skill, type SkillSet } from './skill.ts';

const MAX_DESCRIPTION = 1024;
const MIN_DESCRIPTION = 80;

export function findSkill(skills: Skill[], name: string): Skill | undefined {
  return skills.find((skill) => nameKey(skill.name) === nameKey(name));
}

function isNamed(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) => nameKey(pattern) !== '' && picomatch.isMatch(nameKey(name), nameKey(pattern)));
}

/**
 * The skills that an agent may follow: those that it declares (all, if it declares none) and what they depend on, less
 * any that is not for this agent, or that depends on one which is not.
 */
export function skillsFor({ skills }: Pick<SkillSet, 'skills'>, agent: string, declared?: readonly string[]): Skill[] {
  const isFor = ({ agents }: Skill): boolean => agents.length === 0 || isNamed(agent, agents);
  const usable = skills
    .filter((skill) => !declared || isNamed(skill.name, declared))
    .map((skill) => withDependencies(skills, skill))
    .filter((needed) => needed.every(isFor));
  return [...new Set(usable.flat())];
}

/** The skill first. A dependency that is no loaded skill is passed over: real files also list packages there. */
export function withDependencies(skills: Skill[], skill: Skill): Skill[] {
  const needed = new Set([skill]);
  for (const { dependencies } of needed) {
    for (const found of dependencies.flatMap((name) => findSkill(skills, name) ?? [])) needed.add(found);
  }
  return [...needed];
}

/** One line each, for a prompt. With many skills the descriptions are shortened, and at last the list. */
export function describeSkills(skills: Skill[], maxLength = 12_000): string {
  const each = Math.min(MAX_DESCRIPTION, Math.max(MIN_DESCRIPTION, Math.floor(maxLength / skills.length) - 60));
  const lines: string[] = [];
  let left = maxLength;
  for (const { name, description, inputs } of skills) {
    const names = inputs.map((input) => (input.required ? input.name : `${input.name}?`)).join(', ');
    const line = `- ${name}${names && ` (${names})`}: ${shorten(description.replace(/\s+/g, ' '), each)}`;
    left -= line.length + 1;
    if (left < 0) return [...lines, `(${skills.length - lines.length} more are not listed.)`].join('\n');
    lines.push(line);
  }
  return lines.join('\n');
}

/** The body, or a template of the skill, filled from `inputs` and then the schema's defaults. */
export function fillSkill(skill: Skill, inputs: Record<string, unknown> = {}, template = skill.body): Filled {
  const defaults = skill.inputs.map((input) => [input.name, input.default]);
  const given = Object.entries(inputs).filter(([, value]) => value !== undefined && value !== null);
  const values: Record<string, unknown> = Object.fromEntries([...defaults, ...given]);
  const { text, missing } = fillPlaceholders(template, values);
  const required = skill.inputs.filter((input) => input.required && values[input.name] === undefined);
  return { text, missing: [...new Set([...required.map(({ name }) => name), ...missing])] };
}
