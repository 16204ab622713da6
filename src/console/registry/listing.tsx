import type { ReactNode } from 'react';
import type { Registry } from '../contract.ts';
import { NONE } from '../format.ts';
import { Badge } from '../parts/badge.tsx';
import { type Column, Named, Table } from '../parts/table.tsx';
import { useReader } from '../reader.ts';
import { Servers } from './servers.tsx';

export const KINDS = ['servers', 'workflows', 'agents', 'skills', 'hooks', 'templates', 'schedules'] as const;
export type Kind = (typeof KINDS)[number];

const lines = (...texts: (string | false | null)[]): string => texts.filter(Boolean).join('\n');

export function Listing({ kind, registry }: { kind: Kind; registry: Registry }): ReactNode {
  const { t, format, admin } = useReader();
  const { column } = t;
  const listed = (label: string, names: string[]): string | false =>
    names.length > 0 && `${label}: ${names.join(', ')}`;
  const owner = admin && { label: column.person, cell: (row: { owner: string }) => row.owner };

  function table<Row>(
    rows: Row[],
    named: (row: Row) => [string, string],
    ...rest: (Column<NoInfer<Row>> | false)[]
  ): ReactNode {
    const cell = (row: Row): ReactNode => <Named name={named(row)[0]} about={named(row)[1]} />;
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
