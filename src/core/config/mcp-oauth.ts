import { z } from 'zod';
import { flag, positive, section, text } from '../../lib/settings-fields.ts';

const PORT = 'must be a port, such as 8976';
const address = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });

const settings = section({
  grant: z
    .enum(['authorization_code', 'client_credentials'], { error: 'must be authorization_code or client_credentials' })
    .default('authorization_code'),
  perPerson: flag.default(false),
  // YAML reads some ids as numbers, and would round a long one.
  clientId: z.string({ error: 'must be text. Put it in quotes' }).min(1, 'must not be empty').optional(),
  clientSecret: text.optional(),
  privateKey: text.optional(),
  algorithm: text.default('RS256'),
  scope: z.union([text, z.array(text).transform((scopes) => scopes.join(' '))], { error: 'must be text' }).optional(),
  issuer: address.optional(),
  clientMetadataUrl: z.url({ protocol: /^https$/, error: 'must be an https address' }).optional(),
  callbackPort: positive(8976).pipe(z.int(PORT).max(65_535, PORT)).optional(),
})
  .refine(({ clientId, clientSecret, privateKey }) => clientId || !(clientSecret || privateKey), 'needs a clientId')
  .refine(
    ({ grant, perPerson }) => !perPerson || grant === 'authorization_code',
    'has perPerson, which client_credentials rules out',
  )
  .refine(
    ({ grant, clientSecret, privateKey }) => grant !== 'client_credentials' || clientSecret || privateKey,
    'needs a clientId, and a clientSecret or a privateKey',
  );

export type OAuthConfig = z.output<typeof settings>;

export const DEFAULT_OAUTH: OAuthConfig = settings.parse({});

/** Settings, or `true` for the defaults. Null turns OAuth off. */
export const oauthSchema = z.preprocess((value) => {
  const on = flag.safeParse(value).data;
  return on === undefined ? value : on ? {} : null;
}, settings.nullable());
