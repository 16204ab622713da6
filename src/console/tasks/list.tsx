import type { ReactNode } from 'react';
import { QueryResult, useApiQuery } from '../api.tsx';
import { Pager, SearchBox, ToggleGroup, useFilters } from '../components/controls.tsx';
import { Badge, EmptyState, Heading } from '../components/layout.tsx';
import { NameCell, Table } from '../components/table.tsx';
import type { TaskPage, TaskRow } from '../contract.ts';
import { useViewer } from '../viewer.ts';

const FILTERS = {
  all: '',
  open: 'queued,running,waiting',
  done: 'done',
  failed: 'failed',
  stopped: 'declined,cancelled,expired',
};
type Filter = keyof typeof FILTERS;
const FILTER_NAMES = Object.keys(FILTERS) as Filter[];

const REFRESH_MS = 5000;

export function TaskList(): ReactNode {
  const { t } = useViewer();
  const [filters, setFilters] = useFilters();
  const q = filters.get('q') ?? '';
  const before = filters.get('from');
  const filter = FILTER_NAMES.find((name) => name === filters.get('show')) ?? 'all';
  const narrowed = q !== '' || filter !== 'all' || Boolean(before);
  const asked = new URLSearchParams({ q, status: FILTERS[filter], ...(before && { before }) });
  // A search may read far back, so it is not repeated unasked.
  const page = useApiQuery<TaskPage>(`tasks?${asked}`, () => !narrowed && REFRESH_MS);
  return (
    <>
      <Heading title={t.section.tasks} about={t.tasks.about} />
      <div className="row">
        <SearchBox label={t.tasks.search} />
        <ToggleGroup
          label={t.column.status}
          options={FILTER_NAMES.map((name) => [name, name === 'all' ? t.tasks.all : t.overview.figure[name]])}
          chosen={filter}
          onChoose={(show) => setFilters({ show, from: '' })}
        />
      </div>
      <QueryResult query={page}>
        {({ tasks, next }) => (
          <>
            {tasks.length > 0 ? (
              <Rows tasks={tasks} />
            ) : narrowed ? (
              <EmptyState icon="search" title={t.noMatch} hint={next ? t.tasks.notYet : t.noMatchHint} />
            ) : (
              <EmptyState icon="tasks" title={t.tasks.none} hint={t.tasks.noneHint} />
            )}
            <Pager next={next} label={q ? t.tasks.further : undefined} />
          </>
        )}
      </QueryResult>
    </>
  );
}

function Rows({ tasks }: { tasks: TaskRow[] }): ReactNode {
  const { t, format, admin } = useViewer();
  const request = (task: TaskRow): ReactNode => (
    <NameCell to={`/tasks/${task.id}`} name={requestOf(task) || task.title || t.tasks.untitled} about={task.workflow} />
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

/** As the person typed it. */
export function requestOf({ command, words }: TaskRow): string {
  return command ? `/${command} ${words}`.trim() : words;
}
