import type { ReactNode } from 'react';
import { type SandboxMessage, SUGGESTED_PROMPTS } from '../../model.ts';
import { Failure } from '../failure.tsx';
import { useAction } from '../use-action.ts';
import { useViewer } from '../viewer.ts';

/** The agent's status in the thread that `root` starts. */
export function AgentStatus({ root: { agentStatus, channel, ts } }: { root: SandboxMessage }): ReactNode {
  const { run, failure } = useAction();
  if (agentStatus !== 'processing' && agentStatus !== 'suspended') return null;
  return (
    <div className="agent-status" role="status">
      {agentStatus === 'processing' ? 'Errand is working…' : 'Errand is waiting for an answer'}
      {agentStatus === 'processing' && (
        <button type="button" className="button" onClick={() => void run({ type: 'stop', channel, threadTs: ts })}>
          Stop
        </button>
      )}
      <Failure text={failure} />
    </div>
  );
}

export function SuggestedPrompts({ channel }: { channel: string }): ReactNode {
  const { trouble } = useViewer();
  const { run, failure } = useAction();
  if (trouble.noAgentFeatures) return null;
  return (
    <fieldset className="chips" aria-label="Prompts for a model">
      {SUGGESTED_PROMPTS.map(({ title, message: text }) => (
        <button
          type="button"
          key={title}
          title={text}
          onClick={() => void run({ type: 'say', channel, text, files: [] })}
        >
          {title}
        </button>
      ))}
      <Failure text={failure} />
    </fieldset>
  );
}
