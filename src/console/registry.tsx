import type { ReactNode } from 'react';
import { useNavigate, useParams } from 'react-router';
import { QueryResult, useApiQuery } from './api.tsx';
import { ToggleGroup } from './components/controls.tsx';
import { Badge, EmptyState, Heading } from './components/layout.tsx';
import { type Column, NameCell, Table } from './components/table.tsx';
import type { Registry } from './contract.ts';
import { NONE, useViewer } from './viewer.ts';

const KINDS = ['servers', 'workflows', 'agents', 'skills', 'hooks', 'templates', 'schedules'] as const;
type Kind = (typeof KINDS)[number];

const HEALTH_REFRESH_MS = 10_000;

export function RegistryView(): ReactNode {
  const { t } = useViewer();
  const params = useParams();
  const navigate = useNavigate();
  const kind = KINDS.find((name) => name === params.kind) ?? 'servers';
  const query = useApiQuery<Registry>('registry', () => kind === 'servers' && HEALTH_REFRESH_MS);
  return (
    <>
      <Heading title={t.section.registry} about={t.registry.about} />
      <QueryResult query={query}>
        {(registry) => (
          <>
            <ToggleGroup
              label={t.section.registry}
              options={KINDS.map((name) => [name, `${t.registry.kind[name]} ${registry[name].length}`])}
              chosen={kind}
              onChoose={(name) => navigate(`/registry/${name}`)}
            />
            {(kind === 'templates' || kind === 'schedules') && registry[kind].length === 0 ? (
              <EmptyState icon="registry" title={t.registry.none} hint={t.registry.noneHint[kind]} />
            ) : (
              <div className="card">
                <RegistryTable kind={kind} registry={registry} />
              </div>
            )}
          </>
        )}
      </QueryResult>
    </>
  );
}

const lines = (...texts: (string | false | null)[]): string => texts.filter(Boolean).join('\n');

function RegistryTable({ kind, registry }: { kind: Kind; registry: Registry }): ReactNode {
  const { t, format, admin } = useViewer();
  const { column } = t;
  const listed = (label: string, names: string[]): string | false =>
    names.length > 0 && `${label}: ${names.join(', ')}`;
  const owner = admin && { label: column.person, cell: (row: { owner: string }) => row.owner };

  function table<Row>(
    rows: Row[],
    named: (row: Row) => [string, string],
    ...rest: (Column<NoInfer<Row>> | false)[]
  ): ReactNode {
    const cell = (row: Row): ReactNode => <NameCell name={named(row)[0]} about={named(row)[1]} />;
    const columns = [{ label: column.name, look: 'main', cell } as const, ...rest];
    return <Table rows={rows} keyOf={(row) => rows.indexOf(row)} columns={columns} />;
  }

  switch (kind) {
    case 'servers':
      return <Servers servers={registry.servers} />;
    case 'workflows':
      return table(
        registry.workflows,
        ({ name, title, states }) => [name, lines(title, states.length > 1 && listed(t.registry.states, states))],
        { label: column.command, cell: ({ command }) => (command ? <code>/errand {command}</code> : NONE) },
        { label: column.version, look: 'minor figure', cell: ({ version }) => version },
      );
    case 'agents':
      return table(
        registry.agents,
        ({ name, description, tools, skills }) => [
          name,
          lines(description, listed(t.registry.mayUse, tools), listed(t.registry.kind.skills, skills)),
        ],
        { label: column.model, cell: ({ tier }) => tier ?? t.registry.byWork },
      );
    case 'skills':
      return table(
        [
          ...registry.skills.map((skill) => ({ ...skill, state: 'ready' })),
          ...registry.skippedSkills.map(({ name, reason }) => {
            return { name, description: reason, version: null, warnings: [], state: 'skipped' };
          }),
        ],
        ({ name, description, warnings }) => [name, lines(description, ...warnings.map((text) => `⚠ ${text}`))],
        { label: column.status, cell: ({ state }) => <Badge state={state} /> },
        { label: column.version, look: 'minor figure', cell: ({ version }) => version ?? NONE },
      );
    case 'hooks':
      return table(
        registry.hooks,
        ({ name, only }) => [name, only.join(', ')],
        { label: column.point, cell: ({ on }) => <code>{on}</code> },
        { label: column.tier, look: 'minor', cell: ({ tier }) => tier },
      );
    case 'templates':
      return table(
        registry.templates,
        ({ name, words, parameters }) => [name, lines(words, listed(t.registry.parameters, parameters))],
        owner,
      );
    case 'schedules':
      return table(registry.schedules, ({ words, repeat }) => [words, repeat ?? t.registry.once], owner, {
        label: column.next,
        look: 'figure',
        cell: ({ paused, nextAt }) => (paused ? <Badge state="paused" /> : nextAt ? format.time(nextAt) : NONE),
      });
  }
}

function Servers({ servers }: Pick<Registry, 'servers'>): ReactNode {
  const { t } = useViewer();
  return servers.map(({ name, state, problem, tools }) => (
    <details key={name} className="server" open={problem !== ''}>
      <summary className="line">
        <strong className="name">{name}</strong>
        <small>{t.registry.tools(tools.length)}</small>
        <Badge state={state} />
      </summary>
      {problem && <pre>{problem}</pre>}
      {tools.length > 0 && (
        <Table
          rows={tools}
          keyOf={(tool) => tool.name}
          columns={[
            {
              label: t.column.tool,
              look: 'main',
              cell: (tool) => <NameCell name={tool.name} about={tool.description} />,
            },
            { label: t.column.risk, cell: ({ risk }) => <Badge state={risk} /> },
          ]}
        />
      )}
    </details>
  ));
}
