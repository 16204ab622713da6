import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { ErrorNotice, post } from '../api.tsx';
import { Card } from '../components/layout.tsx';
import type { DraftDetail, DraftStep } from '../contract.ts';
import { useViewer } from '../viewer.ts';

type Step =
  | { action: 'confirm'; confirmed: number; links: boolean }
  | { action: 'publish'; destination: DraftDetail['check']['destination'] };

interface PublishProps {
  draft: DraftDetail;
  /** The page shows a text that is not the saved version, so nothing may be vouched for or published. */
  isEdited: boolean;
  reload(): Promise<unknown>;
}

/** What the publish check finds in the version on the page, with the buttons that Slack's preview has. */
export function PublishCheck({ draft, isEdited, reload }: PublishProps): ReactNode {
  const { t } = useViewer();
  const { number, latest: version, check } = draft;
  const { problems, confirmations, destination } = check;
  const { mutate, isPending, error, data, variables } = useMutation({
    mutationFn: ({ action, ...body }: Step) => post<DraftStep>(`drafts/${number}/${action}`, { version, ...body }),
    onSettled: reload,
  });

  const isOut = draft.publications.some((one) => one.version === version && one.status === 'published');
  const waits = variables?.action === 'publish' && data && !data.done && !isOut;
  const mayAct = draft.editable && check.mayPublish;
  const place =
    destination.kind === 'channel' ? t.draft.check.channel(destination.channel) : t.draft.place[destination.kind];
  const button = (label: string, step: Step, enabled = true): ReactNode => (
    <button type="button" className="button" disabled={!enabled || isEdited || isPending} onClick={() => mutate(step)}>
      {label}
    </button>
  );
  const confirm = (links: boolean): Step => ({ action: 'confirm', confirmed: confirmations.length, links });

  return (
    <Card title={t.draft.check.title(version)}>
      <div className="publish-check">
        <ErrorNotice error={error} />
        <p>{problems.length > 0 ? t.draft.check.refused : t.draft.check.passes}</p>
        {problems.length > 0 && (
          <ul>
            {[...new Set(problems)].map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
        )}
        {[...new Set(confirmations.map(({ person }) => person))].map((name) => (
          <p key={name} className="about">
            {t.draft.check.confirmed(
              name,
              confirmations.flatMap(({ person, figure }) => (person === name ? figure : [])),
            )}
          </p>
        ))}
        {waits && (
          <output className="notice wary">
            <Link to={`/tasks/${data.task}`}>{t.draft.check.waits}</Link>
          </output>
        )}
        {mayAct && !isOut && (
          <div className="row">
            {check.hasFigures && button(t.draft.check.confirm, confirm(false))}
            {check.hasLinks && button(t.draft.check.keepLinks, confirm(true))}
            {button(t.draft.check.publish, { action: 'publish', destination }, problems.length === 0 && !waits)}
            <span className="about">{isEdited ? t.draft.check.saveFirst : t.draft.check.goesTo(place)}</span>
          </div>
        )}
        {!mayAct && <p className="about">{t.draft.check.mayNot}</p>}
      </div>
    </Card>
  );
}
