import type { Gate } from '../../../features/team/gate.ts';
import { messageOf, SetupError } from '../../../lib/errors.ts';
import type { Decision } from '../../http/api/approvals.ts';
import type { ApiFile, ApiTask } from '../../http/api/shapes.ts';
import { printable } from './terminal.ts';

/** Over the longest that the bot holds a request. */
const TIMEOUT_MS = 60_000;

/** `status` is null when no answer came. */
export class ApiError extends SetupError {
  readonly status: number | null;

  constructor(status: number | null, message: string) {
    super(printable(message));
    this.status = status;
  }
}

export class ApiClient {
  readonly #url: string;
  readonly #headers: Record<string, string>;

  constructor(url: string, headers: Record<string, string>) {
    this.#url = url;
    this.#headers = headers;
  }

  async checkAccess(): Promise<void> {
    const { person } = await this.#json<{ person?: string }>('GET', '/me');
    if (!person) throw new ApiError(200, `What answers at ${this.#url} is not Errand.`);
  }

  ask(text: string, key: string | undefined): Promise<ApiTask> {
    return this.#json('POST', '/ask?wait=0', { text }, key === undefined ? {} : { 'idempotency-key': key });
  }

  gate(gate: Gate & { channel: string }, key: string | undefined): Promise<ApiTask> {
    return this.#json('POST', '/gates?wait=0', gate, key === undefined ? {} : { 'idempotency-key': key });
  }

  read(id: string): Promise<ApiTask> {
    return this.#json('GET', `/tasks/${encodeURIComponent(id)}`);
  }

  cancel(id: string): Promise<ApiTask> {
    return this.#json('POST', `/tasks/${id}/cancel`);
  }

  async decide(id: string, decision: Decision): Promise<void> {
    await this.#json('POST', `/approvals/${id}?wait=0`, decision);
  }

  async download(taskId: string, { id }: ApiFile): Promise<Uint8Array> {
    return new Uint8Array(await (await this.#send('GET', `/tasks/${taskId}/files/${id}`)).arrayBuffer());
  }

  async #json<Answer>(method: string, path: string, body?: object, headers?: Record<string, string>): Promise<Answer> {
    const response = await this.#send(method, path, body, headers);
    return response.json().catch(() => {
      throw new ApiError(response.status, `What answers at ${this.#url} is not Errand.`);
    }) as Promise<Answer>;
  }

  async #send(method: string, path: string, body?: object, headers?: Record<string, string>): Promise<Response> {
    const response = await fetch(`${this.#url}/api/v1${path}`, {
      method,
      headers: { ...this.#headers, ...headers, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      redirect: 'error',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((error: Error) => {
      throw new ApiError(null, `Errand gave no answer at ${this.#url} (${messageOf(error.cause ?? error)}).`);
    });
    if (response.ok) return response;
    const problem = (await response.json().catch(() => null)) as { message?: unknown } | null;
    throw new ApiError(response.status, String(problem?.message ?? `${this.#url} answered HTTP ${response.status}.`));
  }
}
