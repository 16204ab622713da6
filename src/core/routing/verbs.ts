import { CLOSING_COURTESY, CLOSING_MARKS, OPENING_COURTESY } from '../../lib/text/courtesy.ts';
import { fold, strip } from '../../lib/text/fold.ts';
import { part, pattern } from '../../lib/text/pattern.ts';
import type { Verb } from '../types/subject.ts';

/** A verb with nothing named: "undo", "delete this schedule", "pause 2", "把它删掉". */
export interface FollowUp {
  verb: Verb;
  kind?: string;
  number?: number;
}

const MAX_LENGTH = 80;

const VERBS: Record<Verb, string> = {
  undo: part`undo|take back|scratch|撤销|撤消`,
  revert: part`revert|roll ?back|回滚|回退`,
  withdraw: part`withdraw|retract|recall|unpublish|撤回|收回|撤下`,
  delete: part`delete|remove|drop|discard|erase|scrap|get rid of|删除|删掉|删了|移除|去掉`,
  forget: part`forget(?: about)?|忘掉|忘记|忘了`,
  cancel: part`cancel|call off|abort|取消`,
  stop: part`stop|turn off|disable|停止|停掉|停下|关掉`,
  pause: part`pause|suspend|暂停`,
  resume: part`resume|unpause|turn on|enable|恢复`,
  done: part`done|完成`,
  snooze: part`snooze`,
  skip: part`skip|跳过`,
  publish: part`publish|发布`,
  run: part`run|rerun|再?运行|再?执行`,
};

function named(words: Record<string, string>): string {
  return Object.entries(words)
    .map(([name, source]) => `(?<${name}>${source})`)
    .join('|');
}

const SECOND_THOUGHT = /^(?:(?:oops|no|wait|actually|sorry|never ?mind|nvm)[,.!]? |(?:算了|不对|等等),?){1,3}/;

/** `nouns` are the words for each kind of thing, as in "delete this schedule". */
export function followUpReader(nouns: Record<string, string[]>): (text: string) => FollowUp | null {
  const kinds = Object.entries(nouns).flatMap(([kind, words]) => words.map((word) => [fold(word).text, kind] as const));
  // With no nouns, it must match nothing.
  const anyKind = kinds.map(([word]) => word.replace(/[^\p{L}\d ]/gu, '.')).join('|') || '(?!)';
  const object = part`it|(?:this|that)(?: one)?|(?:the|my) last (?:one|change)|what i (?:just )?(?:said|did|told you)|
    它|(?:刚才的?)?[这那](?:[个条份]|件事)?|刚才说?的?|上一步|(?:(?:this|that|the|my) |[这那][个条份]|该|刚才的)?(?:${anyKind})|#?\d{1,6}`;
  // "Take it back" and "把它删掉" put the object elsewhere than after the verb.
  const splitVerb = pattern`^(take|roll|call|turn) (${object}) (back|off|on)$`;
  const objectFirst = pattern`^[把将](${object})给?(.+?)[了掉]?$`;
  const sentence = pattern`^(?:${named(VERBS)})(?:一下|掉|了)? ?(?<object>${object})?(?: again| now|一下|一次|了)?$`;

  return (text) => {
    if (text.length > MAX_LENGTH) return null;
    const said = strip(fold(text), SECOND_THOUGHT, OPENING_COURTESY, CLOSING_COURTESY, CLOSING_MARKS).text;
    const ordered = said.replace(splitVerb, '$1 $3 $2').replace(objectFirst, '$2$1');
    const { object: thing = '', ...verbs } = sentence.exec(ordered)?.groups ?? {};
    const verb = Object.keys(verbs).find((name) => verbs[name] !== undefined) as Verb | undefined;
    if (!verb) return null;
    const digits = /\d+/.exec(thing)?.[0];
    return {
      verb,
      kind: kinds.find(([word]) => thing.endsWith(word))?.[1],
      number: digits ? Number(digits) : undefined,
    };
  };
}
