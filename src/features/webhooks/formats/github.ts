import { z } from 'zod';
import { valueAt } from '../../../lib/text/placeholders.ts';
import { asLine, asLink, BadDelivery, parseBody, singleEvent, type WebhookDelivery } from '../delivery.ts';
import type { Webhook } from '../settings.ts';
import type { Messages } from '../wording.ts';

const LISTED_COMMITS = 5;

/** By event: the object that it is about, whose thread it joins, and the fields that name it and say how it stands. */
const SUBJECTS: Record<string, { at: string; id: string; name: string; stands: string[] }> = {
  pull_request: { at: 'pull_request', id: 'number', name: 'title', stands: [] },
  pull_request_review: { at: 'pull_request', id: 'number', name: 'title', stands: ['review.state'] },
  issues: { at: 'issue', id: 'number', name: 'title', stands: [] },
  issue_comment: { at: 'issue', id: 'number', name: 'title', stands: [] },
  release: { at: 'release', id: 'id', name: 'tag_name', stands: [] },
  workflow_run: {
    at: 'workflow_run',
    id: 'id',
    name: 'name',
    stands: ['workflow_run.conclusion', 'workflow_run.status'],
  },
  workflow_job: {
    at: 'workflow_job',
    id: 'id',
    name: 'name',
    stands: ['workflow_job.conclusion', 'workflow_job.status'],
  },
  check_run: { at: 'check_run', id: 'id', name: 'name', stands: ['check_run.conclusion', 'check_run.status'] },
  check_suite: {
    at: 'check_suite',
    id: 'id',
    name: 'head_branch',
    stands: ['check_suite.conclusion', 'check_suite.status'],
  },
  deployment: { at: 'deployment', id: 'id', name: 'environment', stands: [] },
  deployment_status: { at: 'deployment', id: 'id', name: 'environment', stands: ['deployment_status.state'] },
};

/** Null for an event that the webhook does not want, and for GitHub's ping. */
export function readGithub(
  body: unknown,
  headers: Headers,
  { events }: Webhook,
  t: Messages['webhooks'],
): WebhookDelivery | null {
  const [event, id] = [headers.get('x-github-event'), headers.get('x-github-delivery')];
  if (!event || !id)
    throw new BadDelivery('This is not what GitHub sends: it lacks the header X-GitHub-Event or X-GitHub-Delivery.');
  const data = { ...parseBody(z.looseObject({}), body, 'GitHub'), event };
  if (event === 'ping' || (events && !events.includes(event))) return null;
  const at = (path: string, length?: number): string => asLine(valueAt(data, path), length);
  const repository = at('repository.full_name', 100);
  const kind = `${repository} ${asLine(event, 40)}`.trim();
  const by = at('sender.login', 60);
  const subject = Object.hasOwn(SUBJECTS, event) ? SUBJECTS[event] : undefined;

  if (event === 'push') {
    const commits = [valueAt(data, 'commits') ?? []].flat();
    const ref = at('ref').replace(/^refs\/(?:heads|tags)\//, '');
    const lines = commits
      .slice(0, LISTED_COMMITS)
      .map(
        (commit) =>
          `${asLine(valueAt(commit, 'id')).slice(0, 7)} ${asLine(String(valueAt(commit, 'message') ?? '').split('\n', 1)[0])}`,
      );
    if (commits.length > LISTED_COMMITS) lines.push(t.more(commits.length - LISTED_COMMITS));
    const title = `${repository}: ${valueAt(data, 'deleted') === true ? t.deletedRef(by, ref) : at('ref').startsWith('refs/tags/') ? t.tagged(by, ref) : t.pushed(by, commits.length, ref)}`;
    return singleEvent(id, id, data, { state: null, kind, title, lines, link: asLink(valueAt(data, 'compare')) });
  }
  if (!subject)
    return singleEvent(id, id, data, {
      state: null,
      kind,
      title: `${kind} ${at('action', 40)}`.trim(),
      lines: by ? [t.by(by)] : [],
    });

  const own = (field: string, length?: number): string => at(`${subject.at}.${field}`, length);
  const wasMerged = valueAt(data, 'pull_request.merged') === true;
  const isMerged = wasMerged && at('action') === 'closed';
  // Its times are in seconds, and within one an end comes last.
  const isOver = wasMerged || own('status') === 'completed' || own('state') === 'closed';
  const stands = isMerged
    ? 'merged'
    : (subject.stands.map((path) => at(path, 40)).find(Boolean) ??
      (event === 'issue_comment' ? 'comment' : at('action', 40)));
  const name = subject.id === 'number' ? `#${own('number', 12)} ${own(subject.name, 150)}` : own(subject.name, 150);
  const change = [
    wasMerged && !isMerged && 'merged',
    stands.replaceAll('_', ' '),
    own('head_branch', 100),
    by && t.by(by),
  ]
    .filter(Boolean)
    .join(' · ');
  const notice = {
    state: null,
    kind,
    title: `${repository}: ${subject.at.replaceAll('_', ' ')} ${name}`,
    lines: [change],
    change,
    link: asLink(valueAt(data, `${subject.at}.html_url`)),
    at: own('updated_at') ? `${own('updated_at')} ${Number(isOver)}` : undefined,
  };
  return singleEvent(id, `${repository}\n${subject.at}\n${own(subject.id)}`, data, notice);
}
