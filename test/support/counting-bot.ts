// The real bot, answering each message from its parent with the work that it took. It has a process to itself because V8
// never again takes its fast paths for regular expressions once `exec` has been replaced.
import { startBot } from './bot.ts';

export interface Order {
  text: string;
  how: 'message' | 'reply' | '/todo' | '/errand';
  /** Past this the work is broken off, so that a runaway is reported and not waited for. */
  limit: number;
}

/** In characters searched, by regular expression or as a string. What a pattern does by backtracking is not seen. */
export interface Work {
  total: number;
  /** The most in one turn of the event loop. */
  longestTurn: number;
}

/** So that many small searches count too. */
const PER_CALL = 10;

let work: Work = { total: 0, longestTurn: 0 };
let limit = Infinity;
let thisTurn = 0;

function count(characters: number): void {
  if (thisTurn === 0) {
    setImmediate(() => {
      thisTurn = 0;
    });
  }
  thisTurn += PER_CALL + characters;
  work.total += PER_CALL + characters;
  work.longestTurn = Math.max(work.longestTurn, thisTurn);
  if (work.total <= limit) return;
  limit = Infinity;
  throw new Error('That is too much work.');
}

const bot = await startBot();

// `test`, `match`, `replace`, `search` and `split` all go through `exec`.
const { exec } = RegExp.prototype;
RegExp.prototype.exec = function (text) {
  const from = this.global || this.sticky ? this.lastIndex : 0;
  const match = exec.call(this, text);
  const missed = this.sticky ? 0 : String(text).length - from;
  count(match ? match.index + match[0].length - from : missed);
  return match;
};
const { indexOf, lastIndexOf } = String.prototype;
String.prototype.indexOf = function (part, from = 0) {
  const at = indexOf.call(this, part, from);
  count(Math.max(0, (at < 0 ? this.length : at + String(part).length) - from));
  return at;
};
String.prototype.lastIndexOf = function (part, from = this.length) {
  const at = lastIndexOf.call(this, part, from);
  count(Math.max(0, from - at) + String(part).length);
  return at;
};
String.prototype.includes = function (part, from) {
  return this.indexOf(part, from) >= 0;
};

process.on('message', async ({ text, how, limit: allowed }: Order) => {
  const person = bot.newPerson();
  const receipt = how === 'reply' ? await person.says('add milk') : null;
  [work, limit] = [{ total: 0, longestTurn: 0 }, allowed];
  const { id: user, dm: channel } = person;
  if (how.startsWith('/')) await bot.slack.command({ user, channel, command: how, text });
  else await bot.slack.say({ user, channel, text, threadTs: receipt?.thread_ts });
  await bot.idle();
  limit = Infinity;
  process.send(work);
});
process.on('disconnect', () => void bot.close().finally(() => process.exit()));
await bot.newPerson().says('remind me to call Mum tomorrow');
process.send('ready');
