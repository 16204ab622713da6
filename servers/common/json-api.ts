import { z } from 'zod';
import { messageOf, ToolRefusal } from '../../src/lib/errors.ts';

const MAX_REPLY_BYTES = 20_000_000;
const MAX_REASON_LENGTH = 300;

const complaintSchema = z.object({
  message: z.string().optional(),
  errors: z
    .array(z.object({ message: z.string().optional(), field: z.string().optional() }))
    .optional()
    .catch([]),
});

export interface JsonApi {
  /** The service, as people know it. */
  name: string;
  base: string;
  headers: Record<string, string>;
  timeoutSeconds: number;
  /** What to do about a status. */
  advice: Record<number, string>;
  signal: AbortSignal;
}

/** The service answered that it will not do this. */
export class ApiRefusal extends ToolRefusal {
  readonly status: number;

  constructor(status: number, message: string) {
    super(status === 404 ? 'not_found' : status === 429 ? 'rate_limited' : 'refused', message);
    this.status = status;
  }
}

export function nullIfMissing(error: unknown): null {
  if (error instanceof ApiRefusal && error.status === 404) return null;
  throw error;
}

/** One call of a hosted API by a built-in server. Any error but a refusal leaves open whether it was carried out. */
export async function callApi<Reply>(
  api: JsonApi,
  request: { method?: 'POST' | 'PUT'; path: string; body?: object },
  schema: z.ZodType<Reply>,
): Promise<Reply> {
  const { status, json } = await exchange(api, request);
  if (status < 300) {
    const reply = schema.safeParse(json);
    if (reply.success) return reply.data;
    throw new Error(`The answer from ${api.base} is not what ${api.name}'s API gives. Check that address.`);
  }
  const { message, errors = [] } = complaintSchema.safeParse(json).data ?? {};
  const reasons = [message, ...errors.map((error) => error.message ?? error.field)].filter(Boolean).join(': ');
  const advice = status < 400 ? 'It has moved, so correct its address in the config.' : (api.advice[status] ?? '');
  const said = reasons ? ` (${reasons.slice(0, MAX_REASON_LENGTH)})` : '';
  const text = `${api.name} answered ${status}${said}. ${advice}`.trimEnd();
  throw status < 500 ? new ApiRefusal(status, text) : new Error(text);
}

async function exchange(
  { name, base, headers, timeoutSeconds, signal }: JsonApi,
  { method, path, body }: { method?: string; path: string; body?: object },
): Promise<{ status: number; json: unknown }> {
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const chunks: Uint8Array[] = [];
  try {
    const response = await fetch(base + path, {
      method,
      headers: { 'user-agent': 'errand', ...(body && { 'content-type': 'application/json' }), ...headers },
      body: body && JSON.stringify(body),
      // A redirect would carry the token elsewhere.
      redirect: 'manual',
      signal: AbortSignal.any([signal, timeout]),
    });
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) throw new Error('its reply is over 20 MB');
      chunks.push(chunk);
    }
    return { status: response.status, json: parseJson(Buffer.concat(chunks).toString()) };
  } catch (error) {
    const cause = timeout.aborted ? `none within ${timeoutSeconds} s` : messageOf((error as Error).cause ?? error);
    throw new Error(`${name} at ${base} gave no usable answer (${cause}).`);
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
