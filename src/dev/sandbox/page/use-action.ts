import { useState } from 'react';
import type { PageAction } from '../page-protocol.ts';
import { useViewer } from './viewer.ts';

interface Action {
  /** Resolves to whether it worked. */
  run(action: PageAction): Promise<boolean>;
  busy: boolean;
  failure: string | undefined;
}

/** Acts as the viewer, and keeps the failure so that it can be shown where it happened. */
export function useAction(): Action {
  const { act } = useViewer();
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false, failure: undefined });

  async function run(action: PageAction): Promise<boolean> {
    setState({ busy: true, failure: undefined });
    const failure = await act(action);
    setState({ busy: false, failure });
    return failure === undefined;
  }

  return { run, ...state };
}
