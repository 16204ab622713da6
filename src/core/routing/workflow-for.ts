import { chooseDocument } from '../../features/documents/language/document-choice.ts';
import { asksForList, readNamedDraft } from '../../features/drafts/language/drafts.ts';
import { readWeeklyRequest } from '../../features/drafts/language/weekly-report.ts';
import { asksForReport } from '../../features/experiments/language/experiments.ts';
import { meansOwnFact, readMemoryRequest } from '../../features/memory/language.ts';
import { readAsSchedule } from '../../features/schedules/language/schedule-or-todo.ts';
import { asksForTemplates, readTemplateRequest } from '../../features/templates/language.ts';
import type { ReadingContext } from '../../features/todos/language/reading.ts';
import { COMMAND_OF, RULE_ORDER, type RuledFeature } from './built-in.ts';

/** Each feature's rule, for someone with nothing stored, no config and no model. */
const RULES: Record<RuledFeature, (text: string, context: ReadingContext) => string | null> = {
  schedules,
  templates,
  // Its one rule reads the config's aliases.
  tools: () => null,
  memory,
  drafts,
  documents,
  experiments: (text) => (asksForReport(text) ? 'report' : null),
};

const SCHEDULABLE = RULE_ORDER.filter((feature) => feature !== 'schedules');

/** The workflow that a command or a feature's rule gives a decoded message. Null leaves it to the to-do rules. */
export function workflowFor(
  text: string,
  context: ReadingContext,
  features: readonly RuledFeature[] = RULE_ORDER,
): string | null {
  return features.reduce((found, feature) => found ?? RULES[feature](text, context), commanded(text));
}

function commanded(text: string): string | null {
  const word = /^\/errand\s+(\S+)/i.exec(text)?.[1]?.toLowerCase();
  return Object.entries(COMMAND_OF).find(([, command]) => command === word)?.[0] ?? null;
}

function schedules(text: string, context: ReadingContext): string | null {
  const reading = readAsSchedule(text, false, context);
  if (!reading || 'workflow' in reading) return reading?.workflow ?? null;
  for (const wording of reading.wordings) {
    const workflow = workflowFor(wording.asked, context, SCHEDULABLE);
    if (workflow) return reading.decide({ text: wording.text, workflow }, false)?.workflow ?? null;
  }
  return reading.decide(null, false)?.workflow ?? null;
}

function templates(text: string): string | null {
  if (asksForTemplates(text.replace(/^\/errand\s+/i, ''))) return 'templates';
  const asked = readTemplateRequest(text);
  return asked?.certain ? `template.${asked.action}` : null;
}

function memory(text: string, context: ReadingContext): string | null {
  const request = readMemoryRequest(text, context);
  if (request?.kind !== 'forget') return request && (request.kind === 'recall' ? 'memory' : 'memory.remember');
  return request.sure || meansOwnFact(text, request.about ?? '', context) ? 'memory.forget' : null;
}

function drafts(text: string): string | null {
  if (readWeeklyRequest(text)) return 'weekly-report';
  if (asksForList(text)) return 'drafts';
  const asked = readNamedDraft(text);
  return asked && `drafts.${asked.action}`;
}

function documents(text: string, { now, zone }: ReadingContext): string | null {
  const choice = chooseDocument(text, [], now, zone);
  return choice?.sure ? choice.workflow : null;
}
