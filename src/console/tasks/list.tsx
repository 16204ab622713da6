import type { ReactNode } from 'react';
import { useData } from '../api.ts';
import type { TaskPage, TaskRow } from '../contract.ts';
import { Badge } from '../parts/badge.tsx';
import { Choices, SearchBox } from '../parts/controls.tsx';
import { Empty, Heading } from '../parts/frame.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Pager } from '../parts/pager.tsx';
import { Named, Table } from '../parts/table.tsx';
import { setQuery } from '../place.ts';
import { useReader } from '../reader.ts';
import { requestOf } from './request.ts';

const FILTERS = {
  all: '',
  open: 'queued,running,waiting',
  done: 'done',
  failed: 'failed',
  stopped: 'declined,cancelled,expired',
};
type Filter = keyof typeof FILTERS;
const FILTER_NAMES = Object.keys(FILTERS) as Filter[];

const everyFewSeconds = (): number => 5000;

export function TaskList({ query }: { query: URLSearchParams }): ReactNode {
  const { t } = useReader();
  const q = query.get('q') ?? '';
  const before = query.get('from');
  const filter = FILTER_NAMES.find((name) => name === query.get('show')) ?? 'all';
  const narrowed = q !== '' || filter !== 'all' || Boolean(before);
  const asked = new URLSearchParams({ q, status: FILTERS[filter], ...(before && { before }) });
  // A search may read far back, so it is not repeated unasked.
  const page = useData<TaskPage>(`tasks?${asked}`, narrowed ? undefined : everyFewSeconds);
  return (
    <>
      <Heading title={t.section.tasks} about={t.tasks.about} />
      <div className="row">
        <SearchBox label={t.tasks.search} words={q} />
        <Choices
          label={t.column.status}
          options={FILTER_NAMES.map((name) => [name, name === 'all' ? t.tasks.all : t.overview.figure[name]])}
          chosen={filter}
          onChoose={(show) => setQuery({ show, from: '' })}
        />
      </div>
      <Loaded from={page}>
        {({ tasks, next }) => (
          <>
            {tasks.length > 0 ? (
              <Rows tasks={tasks} />
            ) : narrowed ? (
              <Empty icon="search" title={t.noMatch} hint={next ? t.tasks.notYet : t.noMatchHint} />
            ) : (
              <Empty icon="tasks" title={t.tasks.none} hint={t.tasks.noneHint} />
            )}
            <Pager query={query} next={next} label={q ? t.tasks.further : undefined} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Rows({ tasks }: { tasks: TaskRow[] }): ReactNode {
  const { t, format, admin } = useReader();
  const request = (task: TaskRow): ReactNode => (
    <Named href={`#/tasks/${task.id}`} name={requestOf(task) || task.title || t.tasks.untitled} about={task.workflow} />
  );
  return (
    <div className="card">
      <Table
        rows={tasks}
        keyOf={({ id }) => id}
        columns={[
          { label: t.column.request, look: 'main', cell: request },
          admin && { label: t.column.person, look: 'minor', cell: ({ person }) => person },
          { label: t.column.status, cell: ({ status }) => <Badge state={status} /> },
          { label: t.column.took, look: 'minor figure', cell: ({ ms }) => format.duration(ms) },
          { label: t.column.started, look: 'minor figure', cell: ({ createdAt }) => format.time(createdAt) },
        ]}
      />
    </div>
  );
}
