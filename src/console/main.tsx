import { QueryClientProvider, useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo } from 'react';
import { createRoot } from 'react-dom/client';
import { HashRouter, Link, Route, Routes, useLocation } from 'react-router';
import { ErrorNotice, post, QueryResult, queryClient, useApiQuery } from './api.tsx';
import { Icon } from './components/icon.tsx';
import type { Viewer } from './contract.ts';
import { DraftList } from './drafts/list.tsx';
import { DraftView } from './drafts/view.tsx';
import { EvalResults } from './evals.tsx';
import { Overview } from './overview/overview.tsx';
import { RegistryView } from './registry.tsx';
import { TaskList } from './tasks/list.tsx';
import { TaskView } from './tasks/view.tsx';
import { localize, useViewer, ViewerContext } from './viewer.ts';
import './styles/base.css';
import './styles/layout.css';
import './styles/components.css';
import './styles/charts.css';
import './styles/tasks.css';
import './styles/drafts.css';

const SECTIONS = ['overview', 'tasks', 'drafts', 'registry', 'evals'] as const;
type Section = (typeof SECTIONS)[number];

function App(): ReactNode {
  return <QueryResult query={useApiQuery<Viewer>('me')}>{(viewer) => <SignedIn viewer={viewer} />}</QueryResult>;
}

function SignedIn({ viewer }: { viewer: Viewer }): ReactNode {
  const localized = useMemo(() => localize(viewer), [viewer]);
  const { pathname } = useLocation();
  const section = SECTIONS.find((name) => name === pathname.split('/')[1]) ?? 'overview';
  useEffect(() => {
    document.documentElement.lang = viewer.language;
  }, [viewer]);
  return (
    <ViewerContext value={localized}>
      <div className="shell">
        <Sidebar current={section} />
        {/* A new key resets the view's state and focus. The registry's tabs are one view. */}
        <main key={section === 'registry' ? section : pathname}>
          <Routes>
            <Route path="tasks" element={<TaskList />} />
            <Route path="tasks/:id" element={<TaskView />} />
            <Route path="drafts" element={<DraftList />} />
            <Route path="drafts/:number" element={<DraftView />} />
            <Route path="registry/:kind?" element={<RegistryView />} />
            <Route path="evals" element={<EvalResults />} />
            <Route path="*" element={<Overview />} />
          </Routes>
        </main>
      </div>
    </ViewerContext>
  );
}

function Sidebar({ current }: { current: Section }): ReactNode {
  const { t, name, admin } = useViewer();
  const signOut = useMutation({
    mutationFn: () => post('sign-out'),
    onSuccess() {
      sessionStorage.clear();
      location.reload();
    },
  });
  return (
    <header className="sidebar">
      <Link className="brand" to="/">
        <img src="console/assets/icon.svg" alt="" />
        Errand
      </Link>
      <nav>
        {SECTIONS.map((section) => (
          <Link key={section} to={`/${section}`} aria-current={section === current ? 'page' : undefined}>
            <Icon name={section} />
            {t.section[section]}
          </Link>
        ))}
      </nav>
      <div className="account">
        <p>
          {name}
          <small>{admin ? t.seesAll : t.seesOwn}</small>
        </p>
        <button type="button" aria-label={t.signOut} title={t.signOut} onClick={() => signOut.mutate()}>
          <Icon name="leave" />
        </button>
      </div>
      <ErrorNotice error={signOut.error} />
    </header>
  );
}

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      {/* A transition keeps the old view for a moment, and its pending search would navigate back to it. */}
      <HashRouter useTransitions={false}>
        <App />
      </HashRouter>
    </QueryClientProvider>,
  );
}
