import { keepPreviousData, QueryClient, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useViewer } from './viewer.ts';

class ApiError extends Error {
  /** 0 when there was no answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

declare module '@tanstack/react-query' {
  interface Register {
    defaultError: ApiError;
  }
}

export const queryClient = new QueryClient({
  defaultOptions: {
    // Nothing outlives its view, so a draft never opens at an old version. Errand may be on localhost, so a request is
    // sent even when the browser is offline.
    queries: { gcTime: 0, retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

/** The address is relative, since a proxy may serve Errand under a path. */
async function request<Answer>(path: string, init: RequestInit): Promise<Answer> {
  const response = await fetch(`console/api/${path}`, init).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new ApiError(response?.status ?? 0, answer?.message ?? '');
}

export function post<Answer>(path: string, body: object = {}): Promise<Answer> {
  return request(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
}

/** `refreshMs` says how soon to ask again, if at all. Polling stops when the session has ended. */
export function useApiQuery<Data>(path: string, refreshMs?: (data: Data) => number | false): UseQueryResult<Data> {
  return useQuery({
    queryKey: [path],
    queryFn: ({ signal }) => request<Data>(path, { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state: { data, error } }) => data !== undefined && error?.status !== 401 && refreshMs?.(data),
  });
}

export function QueryResult<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children(data: Data): ReactNode;
}): ReactNode {
  const { t } = useViewer();
  const { data, error, isPlaceholderData, refetch } = query;
  return (
    <>
      <ErrorNotice error={error} onRetry={() => refetch()} />
      {data === undefined ? (
        !error && <p className="loading">{t.loading}</p>
      ) : (
        <div className="stack" aria-busy={isPlaceholderData}>
          {children(data)}
        </div>
      )}
    </>
  );
}

export function ErrorNotice({ error, onRetry }: { error: ApiError | null; onRetry?(): void }): ReactNode {
  const { t } = useViewer();
  if (!error) return null;
  const known = { 0: t.failure.offline, 401: t.failure.signedOut, 404: t.failure.missing }[error.status];
  return (
    <div className="notice bad" role="alert">
      <p>{known ?? (error.message || t.failure.other(error.status))}</p>
      {onRetry && error.status !== 404 && (
        <button type="button" className="button" onClick={onRetry}>
          {t.failure.again}
        </button>
      )}
    </div>
  );
}
