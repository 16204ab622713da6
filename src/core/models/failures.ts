import { messageOf } from '../../lib/errors.ts';
import { isRecord } from '../../lib/record.ts';
import { hideSecrets } from '../../lib/text/secrets.ts';
import { shorten } from '../wording/format.ts';
import { ModelError, type RefusalReason } from './exchange.ts';

const MAX_CAUSE_LENGTH = 300;
const MAX_READ_LENGTH = 4000;

const TOO_LONG =
  /context.length.exceeded|exceed_context_size|(?:prompt|input) (?:is )?too long|maximum (?:context|prompt|model) length|exceeds? (?:the )?(?:model's )?(?:available )?context|input token count.{0,40}exceeds|reduce the length of the messages|exceeded model token limit|range of input length|context length of only/i;
const LIMITS = [
  /> (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /"n_ctx": ?(\d+)/,
  /(?:context (?:length|size|window)|prompt length|model length|tokens allowed|token limit)(?: is| of only| of|:)? \(?(\d[\d,]*)/i,
];
// The words come before the status, since Gemini answers a bad key with 400 and OpenAI an empty account with 429.
const REASONS: [RefusalReason, RegExp][] = [
  ['credit', /insufficient[_ ](?:quota|balance|credits)|credit balance is too low/i],
  ['key', /api[_ ]key[_ ](?:not valid|invalid|expired)/i],
  ['no_tools', /does not support (?:tools|function)|support tool use|requires --(?:jinja|enable-auto-tool-choice)/i],
  ['filtered', /content_filter|content management policy|content_policy_violation/i],
];
const BY_STATUS: Record<number, RefusalReason> = {
  401: 'key',
  402: 'credit',
  403: 'forbidden',
  404: 'not_found',
  413: 'too_long',
};

/** What went wrong, from an HTTP error or from an error inside a stream. */
export function classify(error: unknown): ModelError {
  if (error instanceof ModelError) return error;
  const { name, statusCode, responseBody, responseHeaders, code, data } = isRecord(error) ? error : { code: undefined };
  const message = messageOf(isRecord(error) && isRecord(error.error) ? error.error : error);
  const body = typeof responseBody === 'string' ? responseBody : '';
  const said = `${message} ${body || JSON.stringify(data ?? code ?? '')}`.slice(0, MAX_READ_LENGTH);
  const status = typeof statusCode === 'number' ? statusCode : undefined;
  // The library gives only the status line for a body of a shape that it does not know.
  const isBare = status !== undefined && status >= 400 && body !== '' && !isRecord(data);
  // Secrets go first, since a cut could leave half of one unrecognised.
  const cause = shorten(hideSecrets(isBare ? body : message), MAX_CAUSE_LENGTH);

  if (/UnsupportedFunctionality/.test(String(name))) return new ModelError('rejected', cause, { said, status: 415 });
  // The library itself refuses these, so a second try would end the same way.
  if (/InvalidPrompt|MissingToolResults/.test(String(name))) return new ModelError('rejected', cause);
  // These quote the answer, whose words say nothing of the request.
  if ((status ?? 400) < 300 || /JSONParse|TypeValidation|InvalidResponseData/.test(String(name))) {
    return new ModelError('unreadable', cause);
  }
  const shown = status ? `HTTP ${status}: ${cause}` : cause;
  const reason = TOO_LONG.test(said)
    ? 'too_long'
    : (REASONS.find(([, words]) => words.test(said))?.[0] ?? BY_STATUS[status ?? 0]);
  if (reason) return new ModelError('rejected', shown, { status, said, reason, limitTokens: limitIn(said) });
  if (status === undefined) return new ModelError('unavailable', shown, { said });
  const passes = status >= 500 || status === 408 || status === 409;
  const kind = status === 429 ? 'rate_limited' : passes ? 'unavailable' : 'rejected';
  const seconds = Number.parseFloat(String(isRecord(responseHeaders) && responseHeaders['retry-after']));
  return new ModelError(kind, shown, { status, said, retryAfterMs: seconds >= 0 ? seconds * 1000 : undefined });
}

function limitIn(said: string): number | undefined {
  const digits = LIMITS.map((pattern) => pattern.exec(said)?.[1]).find(Boolean);
  return digits ? Number(digits.replaceAll(',', '')) : undefined;
}
