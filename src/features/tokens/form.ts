import type { Field, FormDefinition } from '../../index.ts';
import { hashOf } from '../../lib/ids.ts';
import { DEFAULT_SCOPES, DEFAULT_TOKEN_DAYS, grantedScopes, TOKEN_SCOPES } from './scopes.ts';
import { MAX_TOKEN_NAME, newSecret } from './store.ts';
import { messages } from './wording.ts';

const NEVER = 'never';
const LIFETIMES = [1, 7, 30, DEFAULT_TOKEN_DAYS, 365];

/** A modal is the one thing that Errand shows without storing it, so the secret is made and shown here. */
export const tokenForm: FormDefinition = {
  async open({ language }) {
    const { tokens: t, button } = messages(language);
    const secret = newSecret();
    const scopes = TOKEN_SCOPES.map((value) => ({ value, label: `${value}: ${t.form.scope[value]}` }));
    const lifetimes = [
      ...LIFETIMES.map((days) => ({ value: String(days), label: t.form.afterDays(days) })),
      { value: NEVER, label: t.form.never },
    ];
    const fields: Field[] = [
      { kind: 'text', name: 'name', label: t.form.name, maxLength: MAX_TOKEN_NAME },
      { kind: 'checkboxes', name: 'scopes', label: t.form.scopes, options: scopes, value: DEFAULT_SCOPES },
      { kind: 'select', name: 'expires', label: t.form.expires, options: lifetimes, value: String(DEFAULT_TOKEN_DAYS) },
      { kind: 'text', name: 'secret', label: t.form.secret, hint: t.form.secretHint, value: secret, optional: true },
    ];
    const form = { title: t.create, submit: t.form.submit, close: button.cancel, fields };
    return { form, state: { hash: hashOf(secret) } };
  },

  submit({ language }, values, { hash }): ReturnType<FormDefinition['submit']> {
    const t = messages(language).tokens.form;
    const name = String(values.name ?? '').trim();
    // Cutting it out of the field is a way to copy it.
    const secret = String(values.secret ?? '').trim();
    if (secret && hashOf(secret) !== hash) return { errors: { secret: t.changed } };
    // The name is stored, so a secret pasted into the wrong field must not pass.
    if (!name || name.includes('errand_pat_')) return { errors: { name: t.noName } };
    const scopes = grantedScopes([values.scopes ?? []].flat());
    if (scopes.length === 0) return { errors: { scopes: t.noScope } };
    const days = values.expires === NEVER ? null : Number(values.expires ?? DEFAULT_TOKEN_DAYS);
    return { workflow: 'token.activate', input: { hash, name, scopes, days } };
  },
};
