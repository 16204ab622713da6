import type { Destination, Draft } from '../../../servers/drafts/contract/draft.ts';
import {
  type CallOptions,
  type Config,
  FinalError,
  type Part,
  type StepContext,
  ToolError,
  type View,
} from '../../index.ts';
import { explainRefusal, readDraft } from './call.ts';
import { checkText, mayPublish } from './check/index.ts';
import { placeName, publishCall } from './destination.ts';
import { approvalParts } from './preview.ts';
import { messages } from './wording.ts';

/** Makes the approved call, and returns the URL. The hook `publish-check` may still refuse it. */
export async function publishVersion(task: StepContext, candidate: Candidate, config: Config): Promise<string> {
  const t = messages(task.language).drafts;
  const { version, destination } = candidate;
  const draft = await readDraft(task, candidate.draft, version);
  const { title } = draft.shown;
  const asked = t.secondAsked(`<@${task.person.id}>`);
  const parts: Part[] = [{ kind: 'text', text: asked }, ...(await approvalParts(task, draft, destination, config))];
  // Nobody else is troubled with what the hook will refuse.
  const passes = mayPublish(task.person, draft, config) && (await checkText(draft)).length === 0;
  const options: CallOptions = {
    label: t.published(title, version, placeName(destination, config.publish, task.language)),
    approval: { view: { summary: asked, parts } },
    secondPerson: passes && config.publish.secondPerson,
  };

  const { tool, args } = publishCall(draft, destination, task.language);
  const { output } = await task.call(tool, args, options).catch((error: unknown) => {
    throw (error instanceof ToolError && explainRefusal(error, task.language)) || error;
  });
  const url = output?.url;
  if (typeof url !== 'string') throw new FinalError(t.notRecorded);
  return url;
}

export function receipt(
  task: StepContext,
  draft: Draft,
  { destination, url }: Candidate & { url: string },
  config: Config,
): View {
  const { title, version } = draft.shown;
  const told = messages(task.language).drafts.published(
    title,
    version,
    placeName(destination, config.publish, task.language),
  );
  const parts: Part[] = [
    { kind: 'text', text: told, strong: true },
    { kind: 'text', text: url.startsWith('http') ? `<${url}>` : url },
  ];
  return { summary: `${told}\n${url}`, parts };
}

/** One version on its way to one place. */
export interface Candidate {
  draft: number;
  version: number;
  destination: Destination;
}
