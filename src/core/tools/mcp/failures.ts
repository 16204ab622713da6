import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../lib/errors.ts';
import { ToolError } from '../../errors.ts';
import { TOO_LARGE } from './incoming-message.ts';

export const MAX_CAUSE_LENGTH = 2000;
const NO_CONNECTION = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT', 'ERR_PROXY'];
const HEADER_MISMATCH = -32_020;
const UNSUPPORTED_VERSION = -32_022;
const BAD_REQUEST = [
  ErrorCode.ParseError,
  ErrorCode.InvalidRequest,
  ErrorCode.MethodNotFound,
  HEADER_MISMATCH,
  UNSUPPORTED_VERSION,
];

/** The call certainly never reached its tool. */
export class NotSent extends ToolError {
  /** A new login would let it through. */
  readonly needsLogin: boolean;

  constructor(message: string, needsLogin = false) {
    super(message, { code: 'not_sent', safeToRepeat: true });
    this.needsLogin = needsLogin;
  }
}

/** The server wants a token that Errand cannot get by itself. */
export class NotAuthorised extends Error {
  /** False where the trouble may pass, as when the authorization server is down. */
  readonly needsLogin: boolean;

  constructor(message: string, needsLogin = false) {
    super(message);
    this.needsLogin = needsLogin;
  }
}

export function httpStatusOf(error: unknown): number | null {
  const message = messageOf(error);
  if (error instanceof McpError) return null;
  if (message.startsWith('Streamable HTTP error')) return (error as { code: number }).code;
  // The SSE transport gives the status only in its message.
  const status = /^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(message)?.[1];
  return status ? Number(status) : null;
}

function networkCause(error: unknown): { code?: string } | undefined {
  return (error as { cause?: { code?: string } } | null)?.cause;
}

/** No connection was made, or the request was turned away at the door. A 5xx may come after the work. */
export function neverArrived(error: unknown): boolean {
  if (error instanceof NotAuthorised) return true;
  const status = httpStatusOf(error);
  if (status !== null) return status >= 400 && status < 500 && status !== 408 && status !== 499;
  return messageOf(error) === 'Not connected' || NO_CONNECTION.includes(networkCause(error)?.code ?? '');
}

export function wasRejected(error: unknown): boolean {
  return error instanceof McpError && BAD_REQUEST.includes(error.code);
}

/** How a server that speaks only the 2026-07-28 protocol answers `initialize`. Over HTTP the code is in the body. */
export function refusedHandshake(error: unknown): boolean {
  const codes = [UNSUPPORTED_VERSION, HEADER_MISMATCH, ErrorCode.MethodNotFound];
  if (error instanceof McpError) return codes.includes(error.code);
  return httpStatusOf(error) !== null && codes.includes(Number(/"code":\s*(-\d+)/.exec(messageOf(error))?.[1]));
}

/** A tool's own code may say this, halfway through its work. */
export function faultedArguments(error: unknown): boolean {
  return error instanceof McpError && error.code === ErrorCode.InvalidParams;
}

export function wasTooLarge(error: unknown): error is McpError {
  return error instanceof McpError && error.code === TOO_LARGE;
}

export function timedOut(error: unknown): boolean {
  return error instanceof McpError && error.code === ErrorCode.RequestTimeout;
}

/** "fetch failed" alone says nothing. */
export function causeOf(error: unknown): string {
  const status = httpStatusOf(error);
  const cause = networkCause(error);
  const detail = status !== null && status > 0 ? `HTTP ${status}` : cause && messageOf(cause);
  // An OAuth error may have nothing but its code.
  const { errorCode, message: description } = (error ?? {}) as { errorCode?: string; message?: string };
  const message = errorCode ? [errorCode, description].filter(Boolean).join(', ') : messageOf(error);
  const data = error instanceof McpError && error.data ? ` ${JSON.stringify(error.data)}` : '';
  return `${message.trim()}${data}${detail ? ` (${detail})` : ''}`;
}
