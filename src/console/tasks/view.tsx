import { useMutation } from '@tanstack/react-query';
import { Children, createElement, type ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { ErrorNotice, post, QueryResult, useApiQuery } from '../api.tsx';
import { Badge, Card, Heading } from '../components/layout.tsx';
import { Markdown } from '../components/markdown.tsx';
import type { AnswerPart, TaskDetail } from '../contract.ts';
import { useViewer } from '../viewer.ts';
import { requestOf } from './list.tsx';
import { Timeline } from './timeline.tsx';

const HEADING_LENGTH = 100;
const REFRESH_MS: Partial<Record<TaskDetail['status'], number>> = { queued: 1000, running: 1000, waiting: 4000 };

export function TaskView(): ReactNode {
  const { id = '' } = useParams();
  const query = useApiQuery<TaskDetail>(`tasks/${encodeURIComponent(id)}`, ({ status }) => REFRESH_MS[status] ?? false);
  return <QueryResult query={query}>{(task) => <Task task={task} reload={() => void query.refetch()} />}</QueryResult>;
}

function Task({ task, reload }: { task: TaskDetail; reload(): void }): ReactNode {
  const { t, format } = useViewer();
  const { id, status, cause, question, answer, input } = task;
  const words = requestOf(task);
  const asHeading = words !== '' && words.length <= HEADING_LENGTH;
  const action = status === 'failed' ? 'retry' : status in REFRESH_MS ? 'cancel' : null;
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => post(`tasks/${id}/${action}`),
    onSettled: reload,
  });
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
            disabled={isPending}
            onClick={() => mutate()}
          >
            {t.task[action]}
          </button>
        )}
      </Heading>
      <ErrorNotice error={error} />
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
  const { t, format } = useViewer();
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
    [t.column.draft]: draft !== null && <Link to={`/drafts/${draft}`}>{t.drafts.numbered(draft)}</Link>,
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

const ANSWER_TAGS = { heading: 'h4', strong: 'h5', text: 'p', note: 'small', code: 'pre' };

function Answer({ parts }: { parts: AnswerPart[] }): ReactNode {
  return <div className="prose answer">{Children.toArray(parts.map(partOf))}</div>;
}

function partOf(part: AnswerPart): ReactNode {
  if (part.kind === 'markdown') return <Markdown text={part.text} />;
  if (part.kind !== 'table') return createElement(ANSWER_TAGS[part.kind], null, part.text);
  const rowOf = (cells: string[], index: number): ReactNode => (
    <tr>{Children.toArray(cells.map((cell) => createElement(index === 0 ? 'th' : 'td', null, cell)))}</tr>
  );
  return (
    <table>
      <tbody>{Children.toArray(part.rows.map(rowOf))}</tbody>
    </table>
  );
}
