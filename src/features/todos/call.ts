import { TODO_PROBLEMS, type TODO_TOOLS } from '../../../servers/todos/contract/tools.ts';
import { Refusal, typedCall } from '../../index.ts';
import { inTurn } from '../../lib/async/large-work.ts';
import { messages } from './wording/index.ts';

/** A change to more to-dos than this holds tens of megabytes while it is made. */
const MANY = 1000;
const BYTES_EACH = 200;

const call = typedCall<typeof TODO_TOOLS>({
  prefix: 'todos.',
  explain({ code }, language) {
    const problem = TODO_PROBLEMS.find((known) => known === code);
    return problem && new Refusal(messages(language).problem[problem]);
  },
});

export const callTodos: typeof call = (reader, name, args, options) => {
  const count = Object.values(args).find(Array.isArray)?.length ?? 0;
  const make = () => call(reader, name, args, options);
  return count > MANY ? inTurn(count * BYTES_EACH, make) : make();
};
