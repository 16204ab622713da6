import { isService, Refusal, type StepContext, type ToolHost } from '../../index.ts';
import { messages } from './wording.ts';

/** A server, and what to do with one's own login to it. */
export const LOGIN_COMMAND = /^(\S+)\s+((?:sign|log)[ -]?(?:in|out)|登录|退出(?:登录)?)$/i;

export async function changeLogin(task: StepContext, host: ToolHost, name: string, verb: string): Promise<string> {
  const t = messages(task.language).tools;
  const server = host.personal(name);
  if (!server || isService(task.person.id)) throw new Refusal(t.noSignIn(name));
  if (/out|退出/i.test(verb)) {
    await server.signOut(task.person.id);
    return t.signedOut(name);
  }
  await task.signIn(name);
  return t.signedIn(name);
}
