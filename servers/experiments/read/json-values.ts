import { figureOf } from '../figures.ts';
import type { Row } from './rows.ts';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN|-?\d[\d.eE+-]*/g;
const MAX_DEPTH = 6;

/** JSON in which every number is the text that was written. */
export type Json = string | boolean | null | Json[] | LongList | JsonObject;
export type JsonObject = { [key: string]: Json | undefined };

/** A list that is too long to hold. It is parsed anew each time that it is gone through. */
export class LongList {
  readonly #items: () => Iterator<Json>;

  constructor(items: () => Iterator<Json>) {
    this.#items = items;
  }

  [Symbol.iterator](): Iterator<Json> {
    return this.#items();
  }
}

/** Keeps each number's digits, and takes the NaN and Infinity that Python writes. */
export function parseKeepingDigits(text: string, revive?: (key: string, value: Json) => Json): Json {
  const quoted = text.replace(TOKEN, (token) => (token.startsWith('"') ? token : `"${token}"`));
  return JSON.parse(quoted, revive) as Json;
}

export function isList(value: Json | undefined): value is Json[] | LongList {
  return Array.isArray(value) || value instanceof LongList;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !isList(value);
}

export function* eachObjectIn(value: Json | undefined): Generator<JsonObject> {
  for (const item of isList(value) ? value : []) if (isObject(item)) yield item;
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return [...eachObjectIn(value)];
}

export function hasObjects(value: Json | undefined): boolean {
  return !eachObjectIn(value).next().done;
}

export function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : '';
}

export function isCurve(value: Json | undefined): value is Json[] | LongList {
  let length = 0;
  for (const item of isList(value) ? value : []) {
    if (item !== null && figureOf(textOf(item)) === null) return false;
    length += 1;
  }
  return length > 0;
}

/** Nested keys are joined with dots. Lists are left out, except among settings. */
export function flatten(object: JsonObject, prefix = '', depth = 0): Row {
  return Object.entries(object).flatMap(([key, value]): Row => {
    if (isObject(value)) return depth < MAX_DEPTH ? flatten(value, `${prefix}${key}.`, depth + 1) : [];
    if (value instanceof LongList) return [];
    if (!Array.isArray(value)) return [[prefix + key, String(value ?? '').trim()]];
    return /^(?:params|config|hparams|args)\./.test(prefix) ? [[prefix + key, `[${value.join(', ')}]`]] : [];
  });
}
