import { REJECT, SIGN_IN } from '../types/ask.ts';
import { isService } from '../types/service-account.ts';
import { textView } from '../types/view.ts';
import { messages } from '../wording/index.ts';
import { NotSent } from './mcp/failures.ts';
import type { PersonalServer } from './mcp/personal-server.ts';
import type { CallScope } from './scope.ts';

/** Returns once the caller has a login of their own. A service account has the shared one, or its call fails. */
export async function requireSignIn(scope: CallScope, server: PersonalServer): Promise<void> {
  const { person } = scope.caller;
  if (isService(person)) return;
  const entering = server.enter(person);
  if (await (scope.ledger?.waitFor(entering) ?? entering)) return;
  askToSignIn(scope, server.name, await server.isUnderOtherKey(person));
}

export function needsSignIn({ caller }: CallScope, error: unknown): boolean {
  return error instanceof NotSent && error.needsLogin && !isService(caller.person);
}

/** Makes the task wait. Its step runs again once the person has signed in. */
export function askToSignIn({ ledger, hookContext }: CallScope, server: string, isUnderOtherKey = false): never {
  const { tools, button } = messages(hookContext.language);
  const why = isUnderOtherKey ? `${tools.signIn.otherKey(server)}\n` : '';
  if (!ledger) throw new NotSent(why + tools.signIn.needed(server));
  const question = {
    view: textView(why + tools.signIn.ask(server)),
    choices: [
      { value: SIGN_IN, label: tools.signIn.button, style: 'primary' as const },
      { value: REJECT, label: button.cancel },
    ],
  };
  // An ask that has been answered was for a login that has not sufficed.
  for (let round = 0; ; round++) {
    ledger.answerTo({ key: `${SIGN_IN}:${server}:${ledger.step}:${round}`, kind: 'sign_in', call: null, question });
  }
}

export function serverOfSignIn({ key }: { key: string }): string {
  return key.split(':')[1] ?? '';
}
