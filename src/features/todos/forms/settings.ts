import type { Field, FormDefinition } from '../../../index.ts';
import { isValidZone } from '../../../lib/time/due.ts';
import { callTodos } from '../call.ts';
import { messages } from '../wording/index.ts';
import type { NewSettings } from '../workflows/settings.ts';

export const settingsForm: FormDefinition = {
  async open(reader) {
    const t = messages(reader.language);
    const { preferences, zone } = reader.person;
    const { digest } = await callTodos(reader, 'settings', {});
    const optional = true;
    const days = t.date.weekdays.map((label, index) => ({ value: String(index + 1), label }));
    const on = [{ value: 'on', label: t.form.digestOn }];
    // Each language under its own name, so that it can be found from the other.
    const languages = [
      { value: 'auto', label: t.form.languageAuto },
      { value: 'en', label: 'English' },
      { value: 'zh', label: '中文' },
    ];
    const fields: Field[] = [
      {
        name: 'digest',
        kind: 'checkboxes',
        label: t.form.digest,
        optional,
        options: on,
        value: digest.enabled ? ['on'] : [],
      },
      { name: 'time', kind: 'time', label: t.form.digestTime, value: digest.time },
      {
        name: 'days',
        kind: 'checkboxes',
        label: t.form.digestDays,
        optional,
        options: days,
        value: digest.days.map(String),
      },
      { name: 'pause', kind: 'date', label: t.form.pauseUntil, optional, value: digest.pausedUntil ?? undefined },
      {
        name: 'language',
        kind: 'select',
        label: t.form.language,
        options: languages,
        value: preferences.language ?? 'auto',
      },
      {
        name: 'zone',
        kind: 'text',
        label: t.form.zone,
        optional,
        hint: t.form.zoneHint(zone),
        value: preferences.zone ?? '',
      },
    ];
    return { form: { title: t.title.settings, submit: t.button.save, close: t.button.cancel, fields }, state: {} };
  },

  submit(reader, values) {
    const t = messages(reader.language).form;
    const enabled = values.digest?.includes('on') ?? false;
    const days = Array.isArray(values.days) ? values.days.map(Number) : [];
    const typedZone = String(values.zone ?? '')
      .trim()
      .replaceAll(' ', '_');
    const errors = {
      ...(enabled && days.length === 0 && { days: t.needsDays }),
      ...(typedZone && !isValidZone(typedZone) && { zone: t.badZone }),
    };
    if (Object.keys(errors).length > 0) return { errors };

    const zone = typedZone ? new Intl.DateTimeFormat('en', { timeZone: typedZone }).resolvedOptions().timeZone : null;
    const language = values.language === 'en' || values.language === 'zh' ? values.language : null;
    const pausedUntil = values.pause ? String(values.pause) : null;
    const digest = { enabled, time: String(values.time), pausedUntil, ...(days.length > 0 && { days }) };
    return { workflow: 'todo.settings', input: { preferences: { zone, language }, digest } satisfies NewSettings };
  },
};
