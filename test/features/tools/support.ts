import type { FormValues } from '../../../src/dev/sandbox/content/block-types.ts';
import { visibleText } from '../../../src/dev/sandbox/index.ts';
import { type Bot, type Shown, type Teammate, until } from '../../support/bot.ts';

export function appears(person: Teammate, text: string): Promise<Shown> {
  return until(() => person.sees().findLast(({ shows }) => shows.includes(text)), `“${text}”`);
}

/** Presses the button and submits its form. Returns what the form showed. */
export async function fillsIn(bot: Bot, { id }: Teammate, message: Shown, label: string, values: FormValues) {
  await bot.slack.click({ user: id, message, label });
  const form = visibleText(await until(() => bot.slack.modal(id), 'a form'));
  await bot.slack.submit({ user: id, values });
  return form;
}

/** By the start of their names. */
export function filesIn(bot: Bot, messages: Shown[]): Record<string, Buffer> {
  const files = messages.flatMap((message) => message.files ?? []);
  return Object.fromEntries(files.map(({ id, name }) => [name.replace(/-\w{6}\./, '.'), bot.slack.fileContent(id)]));
}
