import { isUtf8 } from 'node:buffer';
import { redactInTurns, SECRET_MARGIN } from '../../../lib/text/long-text.ts';
import type { ToolResult } from '../../types/tool.ts';
import { type Part, textView } from '../../types/view.ts';
import type { StepContext } from '../../types/workflow.ts';
import { shorten } from '../../wording/format.ts';
import { messages } from '../../wording/index.ts';
import { type Piece, piecesOf, readJson } from './pieces.ts';

const MAX_SHOWN = 2800;
const PREVIEW_LENGTH = 1000;
const MAX_ROWS = 20;
const MAX_CELL_LENGTH = 120;
const MAX_FILES = 10;
const EXTENSIONS: Record<string, string> = {
  jpeg: 'jpg',
  plain: 'txt',
  mpeg: 'mp3',
  gzip: 'gz',
  'octet-stream': 'bin',
};

/** Takes out what the readers must not see. The output hooks do so for a view, but never see a file. */
export type Hide = (text: string) => Promise<string>;

function post(task: StepContext, stem: string, extension: string, base64: string): void {
  // After an uncertain upload the outbox looks for this name, so no two tasks share one.
  const name = `${stem}-${task.id.slice(-6)}.${extension}`;
  task.post(textView(name), { name, base64 });
}

export function attach(task: StepContext, stem: string, extension: string, hidden: string): void {
  post(task, stem, extension, Buffer.from(hidden).toString('base64'));
}

export function showArguments(task: StepContext, args: object, hide: Hide = redactInTurns): Promise<Part[]> {
  const label = messages(task.language).tools.arguments;
  return showPiece(task, { kind: 'json', name: null, value: args }, label, 'arguments', hide);
}

/** Each part of a result in the form that suits it. What is long is begun here, and attached whole. */
export async function showResult(
  task: StepContext,
  { outcome, output, text, media = [] }: ToolResult,
  hide: Hide = redactInTurns,
): Promise<Part[]> {
  if (outcome !== 'done') return [];
  const t = messages(task.language).tools;
  const pieces = [...(text ? piecesOf(readJson(text) ?? text) : []), ...(output ? piecesOf(output) : [])];
  const parts: Part[] = [];
  for (const [index, piece] of pieces.entries()) {
    const stem = piece.name?.match(/^\w{1,40}$/)?.[0] ?? 'result';
    const name = pieces.length > 1 ? `${stem}-${index + 1}` : stem;
    const shown = await showPiece(task, piece, piece.name ?? t.result, name, hide);
    // What a command printed needs no heading when it is all there is.
    parts.push(...(pieces.length === 1 && piece.name === 'stdout' ? shown.slice(1) : shown));
  }
  const files = media.filter(({ base64 }) => base64 !== '').slice(0, MAX_FILES);
  for (const [index, { mimeType, base64 }] of files.entries()) {
    const [, type, subtype = ''] = /^(\w+)\/(?:x-)?([a-z0-9-]{1,16})/.exec(mimeType.toLowerCase()) ?? [];
    post(
      task,
      `${type === 'image' ? type : 'file'}-${index + 1}`,
      EXTENSIONS[subtype] ?? (subtype || 'bin'),
      await hiddenIfText(base64, hide),
    );
  }
  if (media.length > 0) parts.push({ kind: 'note', text: t.mediaAttached(files.length, media.length) });
  return parts.length > 0 ? parts : [{ kind: 'note', text: t.noOutput }];
}

/** A server may send a CSV or a log as a blob, under any type. */
async function hiddenIfText(base64: string, hide: Hide): Promise<string> {
  const bytes = Buffer.from(base64, 'base64');
  const isText = isUtf8(bytes) && !bytes.includes(0) && bytes.toString('latin1', 0, 5) !== '%PDF-';
  return isText ? Buffer.from(await hide(bytes.toString())).toString('base64') : base64;
}

async function showPiece(task: StepContext, piece: Piece, label: string, stem: string, hide: Hide): Promise<Part[]> {
  const t = messages(task.language).tools;
  // Hidden before it is cut, since part of a secret would not be recognised.
  const whole = await hide(piece.kind === 'text' ? piece.value : JSON.stringify(piece.value, null, 2));
  const { part, isCut } = piece.kind === 'table' ? await tableOf(piece.rows, hide) : codeOf(whole, piece.name);
  const heading: Part = { kind: 'text', text: label, strong: true };
  if (!isCut) return [heading, part];
  attach(task, stem, piece.kind === 'text' ? 'txt' : 'json', whole);
  return [heading, part, { kind: 'note', text: t.attached }];
}

function codeOf(text: string, name: string | null): { part: Part; isCut: boolean } {
  if (text.length <= MAX_SHOWN) return { part: { kind: 'code', text }, isCut: false };
  // A log says at its end how things went.
  const isLog = name === 'stdout' || name === 'stderr';
  const preview = isLog ? `…${text.slice(-PREVIEW_LENGTH).toWellFormed()}` : shorten(text, PREVIEW_LENGTH);
  return { part: { kind: 'code', text: preview }, isCut: true };
}

async function tableOf(all: string[][], hide: Hide): Promise<{ part: Part; isCut: boolean }> {
  const first: string[][] = [];
  for (const row of all.slice(0, MAX_ROWS + 1))
    first.push(await Promise.all(row.map((cell) => hide(cell.slice(0, SECRET_MARGIN)))));
  const rows = first.map((row) => row.map((cell) => shorten(cell, MAX_CELL_LENGTH)));
  const isCut = rows.length < all.length || first.flat().some((cell) => cell.length > MAX_CELL_LENGTH);
  return { part: { kind: 'table', rows }, isCut };
}
