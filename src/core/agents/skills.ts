import { listSkillFiles } from '../skills/files.ts';
import type { Skill, SkillSet } from '../skills/skill.ts';
import { describeSkills, fillSkill, findSkill, skillsFor, withDependencies } from '../skills/use.ts';
import type { Agent } from '../types/agent.ts';
import { startWithin } from './context/tokens.ts';

const MAX_SKILL_TOKENS = 5000;
const LISTED_SKILLS_LENGTH = 1600;
const SCRIPT = /(?:^|\/)(?:scripts|bin)\/|\.(?:py|sh|bash|[cm]?[jt]s|rb|pl|ps1)$/i;
/** Skills written for coding agents say "run scripts/x.py", and a model that cannot is tempted to make up the output. */
const SCRIPTS_NOTE =
  'You can read its scripts but not run them, unless one of your tools is described as running that script. Otherwise do the step with your tools, or tell the person that it needs the script. Never say that a script ran, or make up its output.';

/** Whole: those that the agent declares, and those chosen for the request that allow it. */
export function skillsInUse(set: SkillSet, agent: Agent, chosen: string[]): Skill[] {
  const allowed = skillsFor(set, agent.name);
  const picked = chosen.flatMap((name) => findSkill(allowed, name) ?? []);
  const declared = skillsFor(set, agent.name, agent.skills ?? []);
  return [...new Set([...declared, ...picked.flatMap((skill) => withDependencies(allowed, skill))])];
}

export async function skillText(skill: Skill, inputs?: Record<string, unknown>): Promise<string> {
  const { text, missing } = fillSkill(skill, inputs);
  const files = await listSkillFiles(skill);
  return paragraphs(
    `# Skill: ${skill.name}\n${startWithin(text, MAX_SKILL_TOKENS)}`,
    missing.length > 0 && `Inputs still to be taken from the request: ${missing.join(', ')}`,
    files.length > 0 && `Its files: ${files.join(', ')}`,
    files.some((file) => SCRIPT.test(file)) && SCRIPTS_NOTE,
  );
}

export async function skillsPrompt(set: SkillSet, agent: Agent, chosen: string[]): Promise<string> {
  const inUse = skillsInUse(set, agent, chosen);
  const others = skillsFor(set, agent.name).filter((skill) => !inUse.includes(skill));
  return paragraphs(
    ...(await Promise.all(inUse.map((skill) => skillText(skill)))),
    others.length > 0 &&
      `Skills. If one fits the request, read it first with read_skill:\n${describeSkills(others, LISTED_SKILLS_LENGTH)}`,
  );
}

export function paragraphs(...texts: (string | false | null | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}
