import type { ReactNode } from 'react';
import { useData } from '../api.ts';
import type { Registry } from '../contract.ts';
import { Choices } from '../parts/controls.tsx';
import { Empty, Heading } from '../parts/frame.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { useReader } from '../reader.ts';
import { KINDS, Listing } from './listing.tsx';

const forHealth = (): number => 10_000;

export function RegistryView({ kind: wanted }: { kind: string }): ReactNode {
  const { t } = useReader();
  const kind = KINDS.find((name) => name === wanted) ?? 'servers';
  const loading = useData<Registry>('registry', kind === 'servers' ? forHealth : undefined);
  return (
    <>
      <Heading title={t.section.registry} about={t.registry.about} />
      <Loaded from={loading}>
        {(registry) => (
          <>
            <Choices
              label={t.section.registry}
              options={KINDS.map((name) => [name, `${t.registry.kind[name]} ${registry[name].length}`])}
              chosen={kind}
              onChoose={(name) => location.assign(`#/registry/${name}`)}
            />
            {(kind === 'templates' || kind === 'schedules') && registry[kind].length === 0 ? (
              <Empty icon="registry" title={t.registry.none} hint={t.registry.noneHint[kind]} />
            ) : (
              <div className="card">
                <Listing kind={kind} registry={registry} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
