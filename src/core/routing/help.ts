import { type Feature, HELP_TOPICS, type HelpTopic } from '../features/define-feature.ts';
import { mayRun } from '../types/access.ts';
import type { Person } from '../types/person.ts';
import type { Part, View } from '../types/view.ts';
import type { StepContext } from '../types/workflow.ts';
import { messages } from '../wording/index.ts';
import { runButton } from '../wording/view-parts.ts';

/** The first page has to fit a thread's pane, however much is set up. */
const MAX_EXAMPLES = 6;
const MAX_EXTENSION_LINES = 2;

/** Reads what follows `/errand`: nothing, or `help` with a topic's name or its button's. Another word gets the first page. */
export function helpAskedBy(text: string): { topic?: HelpTopic } | null {
  const asked = /^(?:help(?:\s+(\S+))?)?$/.exec(text.trim().toLowerCase());
  if (!asked) return null;
  const namesOf = (topic: HelpTopic): string[] => [
    topic,
    ...(['en', 'zh'] as const).map((language) => messages(language).reply.helpTopics[topic].toLowerCase()),
  ];
  return { topic: HELP_TOPICS.find((topic) => namesOf(topic).includes(asked[1] ?? '')) };
}

/** A few examples, or one topic, over a button for each topic that has something for this person. */
export function helpView(all: Feature[], { language, person, origin }: StepContext, asked?: HelpTopic): View {
  const t = messages(language).reply;
  const features = all.filter((feature) => mayUse(person, feature));
  const linesOf = (topic: HelpTopic): string[] =>
    features.flatMap(({ help, helpTopic = 'extensions' }) => (helpTopic === topic && help?.(language, person)) || []);
  const topics = HELP_TOPICS.filter((topic) => linesOf(topic).length > 0);
  const page = (topic: HelpTopic): string => [`**${t.helpTopics[topic]}**`, ...linesOf(topic)].join('\n');
  const open = topics.find((topic) => topic === asked);

  const examples = [
    ...features.flatMap(({ helpExamples }) => helpExamples?.(language, person) ?? []).slice(0, MAX_EXAMPLES),
    ...linesOf('extensions').slice(0, MAX_EXTENSION_LINES),
  ];
  const first = [examples.length > 0 ? t.help : t.helpByTopic, ...examples].join('\n');
  // A program has no buttons to press.
  if (origin.via === 'api') return viewOf(open ? page(open) : [first, ...topics.map(page)].join('\n\n'), []);
  const buttons = [
    ...topics.map((topic) => runButton(t.helpTopics[topic], 'reply', { kind: 'help', topic })),
    ...(open ? [runButton(t.helpStart, 'reply', { kind: 'help' })] : []),
  ];
  return viewOf(open ? page(open) : first, buttons.length > 0 ? [{ kind: 'buttons', buttons }] : []);
}

function viewOf(text: string, more: Part[]): View {
  return { summary: text, parts: [{ kind: 'markdown', text }, ...more] };
}

/** A workflow that is open to everyone, such as a feedback button's, says nothing about the rest of its feature. */
function mayUse(person: Person, { workflows = [] }: Feature): boolean {
  const restricted = workflows.filter(({ access }) => access !== 'everyone');
  return restricted.length === 0 || restricted.some((workflow) => mayRun(person, workflow));
}
