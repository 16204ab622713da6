import type { PageAction } from '../page-protocol.ts';

const TOO_SLOW = 'Errand did not answer within 3 seconds.';

const EXPLANATIONS: Record<string, string> = {
  not_connected: 'Errand is not connected.',
  connection_failed: 'Errand could not be reached.',
  timeout: TOO_SLOW,
  http_timeout: TOO_SLOW,
  http_error: 'Errand answered with an error.',
  unknown_command: 'It is not a valid command here.',
  not_supported_in_threads: 'Slash commands do not work in threads.',
  invalid_input: 'Check the marked fields.',
};

export async function sendAction(user: string, action: PageAction): Promise<string | undefined> {
  const error = await post(user, action);
  if (error === undefined) return undefined;
  const explanation = EXPLANATIONS[error] ?? error;
  return action.type === 'command' ? `${action.command} failed. ${explanation}` : explanation;
}

async function post(user: string, action: PageAction): Promise<string | undefined> {
  try {
    const response = await fetch(`/page/actions?user=${encodeURIComponent(user)}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(action),
    });
    return ((await response.json()) as { error?: string }).error;
  } catch {
    return 'The sandbox is not running.';
  }
}
