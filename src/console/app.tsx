import { type ReactNode, useEffect, useMemo } from 'react';
import { useData, useWrite } from './api.ts';
import type { Viewer } from './contract.ts';
import { DraftList } from './drafts/list.tsx';
import { DraftView } from './drafts/view.tsx';
import { EvalResults } from './evals.tsx';
import { Overview } from './overview/overview.tsx';
import { Icon } from './parts/icon.tsx';
import { Failure, Loaded } from './parts/loaded.tsx';
import { type Place, usePlace } from './place.ts';
import { ReaderContext, readerOf, useReader } from './reader.ts';
import { RegistryView } from './registry/registry.tsx';
import { TaskList } from './tasks/list.tsx';
import { TaskView } from './tasks/view.tsx';

const SECTIONS = ['overview', 'tasks', 'drafts', 'registry', 'evals'] as const;
type Section = (typeof SECTIONS)[number];

export function App(): ReactNode {
  return <Loaded from={useData<Viewer>('me')}>{(viewer) => <SignedIn viewer={viewer} />}</Loaded>;
}

function SignedIn({ viewer }: { viewer: Viewer }): ReactNode {
  const reader = useMemo(() => readerOf(viewer), [viewer]);
  const place = usePlace();
  const section = SECTIONS.find((name) => name === place.section) ?? 'overview';
  useEffect(() => {
    document.documentElement.lang = reader.language;
  }, [reader]);
  return (
    <ReaderContext value={reader}>
      <div className="shell">
        <Sidebar current={section} />
        <main key={`${section}/${section === 'registry' ? '' : place.item}`}>{viewOf(section, place)}</main>
      </div>
    </ReaderContext>
  );
}

function viewOf(section: Section, { item, query }: Place): ReactNode {
  switch (section) {
    case 'overview':
      return <Overview query={query} />;
    case 'tasks':
      return item ? <TaskView id={item} /> : <TaskList query={query} />;
    case 'drafts':
      return item ? <DraftView number={item} /> : <DraftList query={query} />;
    case 'registry':
      return <RegistryView kind={item} />;
    case 'evals':
      return <EvalResults />;
  }
}

function Sidebar({ current }: { current: Section }): ReactNode {
  const { t, name, admin } = useReader();
  const { send, error } = useWrite();

  async function signOut(): Promise<void> {
    if (!(await send('sign-out'))) return;
    sessionStorage.clear();
    location.reload();
  }

  return (
    <header className="sidebar">
      <a className="brand" href="#/">
        <img src="console/assets/icon.svg" alt="" />
        Errand
      </a>
      <nav>
        {SECTIONS.map((section) => (
          <a key={section} href={`#/${section}`} aria-current={section === current ? 'page' : undefined}>
            <Icon name={section} />
            {t.section[section]}
          </a>
        ))}
      </nav>
      <div className="account">
        <p>
          {name}
          <small>{admin ? t.seesAll : t.seesOwn}</small>
        </p>
        <button type="button" aria-label={t.signOut} title={t.signOut} onClick={signOut}>
          <Icon name="leave" />
        </button>
      </div>
      <Failure error={error} />
    </header>
  );
}
