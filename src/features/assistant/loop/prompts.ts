import { DateTime } from 'luxon';
import { ANY_TOOL, mostRelevant, type Reader, schemaFor, shorten, type Tool } from '../../../index.ts';
import type { Job } from './job.ts';
import type { PlanStep } from './plan.ts';

const MAX_CATALOGUE_TOOLS = 150;
const MAX_SCHEMAS_LENGTH = 16_000;
const MAX_DESCRIPTION_LENGTH = 240;

export const PLANNING = `Break the request into the fewest steps that do it. Do none of them yet.
- Give each step a short title, what it needs, what it should produce, and only the tools that it may need.
- Where one tool call is the whole step and you know every argument now, give it as "call". Never put a placeholder in an argument: if it depends on an earlier step, leave "call" out.
- A date argument may be written in words, such as "last week".
- If the person wants an answer or a text, end with a step that writes it.
- Plan no change that the person did not ask for. Do not plan to ask for approval: that happens by itself.`;

export const WORKING = `Do the step at hand, and no other. Call tools as needed, then answer with the step's output in Markdown.
Only a tool call changes anything: never say that something was done unless its result shows it. If the step cannot be done, say why.
Calls that need approval ask for it by themselves. A date argument may be written in words, such as "last week".`;

export const EDITED = 'The person read your plan and rewrote it as follows. Plan again, and follow their version.';

export function setting({ now, person, language }: Pick<Reader, 'now' | 'person' | 'language'>): string {
  const time = DateTime.fromJSDate(now, { zone: person.zone }).setLocale('en').toFormat("cccc yyyy-MM-dd'T'HH:mmZZ");
  return `It is ${time} (${person.zone}). Write in ${language === 'zh' ? 'Chinese' : 'English'}, unless the person writes in or asks for another language.`;
}

/** Schemas come with the most relevant tools, as far as there is room. */
export function catalogue(tools: Tool[], request: string): string {
  const ranked = mostRelevant(tools, request);
  let room = MAX_SCHEMAS_LENGTH;
  const lines = ranked.slice(0, MAX_CATALOGUE_TOOLS).map((tool) => {
    const schema = JSON.stringify(schemaFor(tool));
    const fits = schema.length <= room;
    if (fits) room -= schema.length;
    const description = shorten(tool.description.replace(/\s+/g, ' '), MAX_DESCRIPTION_LENGTH);
    return `- ${tool.name} (${tool.risk}): ${description}${fits ? ` Arguments: ${schema}` : ''}`;
  });
  return lines.length > 0 ? `Tools:\n${lines.join('\n')}` : 'There are no tools.';
}

function outline(steps: PlanStep[]): string {
  return steps.map(({ title }, index) => `${index + 1}. ${title}`).join('\n');
}

export function standing({ steps, index }: Job, { title, input, output, tools }: PlanStep): string {
  if (steps.length === 1 && (tools.includes(ANY_TOOL) || output === ''))
    return 'The step at hand is the whole request.';
  return [
    `The plan:\n${outline(steps)}`,
    `The step at hand is ${index + 1}: ${title}`,
    input && `It needs: ${input}`,
    output && `It should produce: ${output}`,
    index === steps.length - 1
      ? 'It is the last, and the person sees only its output, so answer their whole request.'
      : 'Later steps will read its output.',
  ]
    .filter(Boolean)
    .join('\n');
}
