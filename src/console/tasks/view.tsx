import type { ReactNode } from 'react';
import { useData, useWrite } from '../api.ts';
import type { TaskDetail } from '../contract.ts';
import { Badge } from '../parts/badge.tsx';
import { Card, Heading } from '../parts/frame.tsx';
import { Failure, Loaded } from '../parts/loaded.tsx';
import { useReader } from '../reader.ts';
import { Answer } from './answer.tsx';
import { requestOf } from './request.ts';
import { Timeline } from './timeline.tsx';

const HEADING_LENGTH = 100;
const REFRESH_MS: Partial<Record<TaskDetail['status'], number>> = { queued: 1000, running: 1000, waiting: 4000 };
const untilItEnds = ({ status }: TaskDetail): number | null => REFRESH_MS[status] ?? null;

export function TaskView({ id }: { id: string }): ReactNode {
  const loading = useData<TaskDetail>(`tasks/${id}`, untilItEnds);
  return <Loaded from={loading}>{(task) => <Task task={task} reload={loading.reload} />}</Loaded>;
}

function Task({ task, reload }: { task: TaskDetail; reload(): void }): ReactNode {
  const { t, format } = useReader();
  const { send, busy, error } = useWrite();
  const { id, status, cause, question, answer, input } = task;
  const words = requestOf(task);
  const asHeading = words !== '' && words.length <= HEADING_LENGTH;
  const action = status === 'failed' ? 'retry' : status in REFRESH_MS ? 'cancel' : null;
  const about = (
    <>
      <Badge state={status} /> {task.person} · {format.time(task.createdAt)}
    </>
  );
  return (
    <>
      <Heading back="tasks" title={asHeading ? words : task.title || t.tasks.untitled} about={about}>
        {action && (
          <button
            type="button"
            className={`button ${action === 'retry' ? 'primary' : 'danger'}`}
            disabled={busy}
            onClick={() => send(`tasks/${id}/${action}`).then(reload)}
          >
            {t.task[action]}
          </button>
        )}
      </Heading>
      <Failure error={error} />
      {cause && (
        <p className={`notice ${status === 'failed' ? 'bad' : 'wary'}`}>
          <strong>{t.task.cause}</strong> {cause}
        </p>
      )}
      {question && (
        <p className="notice wary">
          <strong>{t.task.waitsFor(question.deciders.join(', '))}</strong> {question.text}
        </p>
      )}
      <div className="columns">
        <div className="stack">
          {!asHeading && (words || input) && (
            <Card title={t.column.request}>
              <div className="body">{words ? <p className="said">{words}</p> : <pre>{input}</pre>}</div>
            </Card>
          )}
          {answer.length > 0 && (
            <Card title={t.task.answer}>
              <Answer parts={answer} />
            </Card>
          )}
          <Card title={t.task.timeline}>
            <Timeline entries={task.timeline} />
            {task.cut && <p className="body about">{t.task.cut}</p>}
          </Card>
        </div>
        <Facts task={task} />
      </div>
    </>
  );
}

function Facts({ task }: { task: TaskDetail }): ReactNode {
  const { t, format } = useReader();
  const { workflow, via, ms, tokens, dollars, feedback, draft, id } = task;
  const ways: Record<string, string> = t.task.via;
  const votes = [feedback.helpful, feedback.unhelpful].map(format.count) as [string, string];
  const facts = {
    [t.column.workflow]: workflow,
    [t.task.cameBy]: ways[via] ?? via,
    [t.column.took]: format.duration(ms),
    [t.overview.chart.tokens]: tokens > 0 && format.count(tokens),
    [t.overview.chart.cost]: dollars > 0 && format.dollars(dollars),
    [t.overview.chart.feedback]: feedback.helpful + feedback.unhelpful > 0 && t.overview.summary.feedback(...votes),
    [t.column.draft]: draft !== null && <a href={`#/drafts/${draft}`}>{t.drafts.numbered(draft)}</a>,
    ID: <code>{id}</code>,
  };
  return (
    <Card title={t.task.details}>
      <dl className="facts">
        {Object.entries(facts).map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
    </Card>
  );
}
