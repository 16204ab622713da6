import { giveWay } from '../../../lib/async/give-way.ts';
import { hideSecretsInTurns, SECRET_MARGIN } from '../../../lib/text/long-text.ts';
import { mapStrings } from '../../../lib/text/map-strings.ts';
import { hideSecrets } from '../../../lib/text/secrets.ts';

/** No description, question or complaint of a server is shown at greater length. */
const MAX_REMARK_LENGTH = 2 * SECRET_MARGIN;

/** A copy of what a server said, without secrets and without the characters that PostgreSQL cannot store. */
export function cleaned<Value>(value: Value, secrets: string[]): Value {
  return mapStrings(value, (text) =>
    hideSecrets(text.slice(0, MAX_REMARK_LENGTH).replaceAll('\0', ''), secrets).toWellFormed(),
  );
}

/** The same for a result, which is kept whole and may be large. It is changed in place. */
export async function cleanResult(result: object, secrets: string[]): Promise<void> {
  const holders = [result as Record<string, unknown>];
  for (const holder of holders) {
    for (const [key, value] of Object.entries(holder)) {
      if (typeof value === 'object' && value !== null) holders.push(value as Record<string, unknown>);
      if (typeof value === 'string' && !isBase64(holder, key)) holder[key] = await cleanText(value, secrets);
      await giveWay();
    }
  }
}

/** Hiding what looks like a key in it would damage the file. A text file is searched when it is attached. */
function isBase64({ type, uri }: Record<string, unknown>, key: string): boolean {
  return key === 'data' ? type === 'image' || type === 'audio' : key === 'blob' && uri !== undefined;
}

async function cleanText(text: string, secrets: string[]): Promise<string> {
  return (await hideSecretsInTurns(text.replaceAll('\0', ''), secrets)).toWellFormed();
}
