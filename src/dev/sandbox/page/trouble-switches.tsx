import { type ReactNode, useEffect, useState } from 'react';
import { documentedErrors, REFUSABLE_METHODS } from '../documented-errors.ts';
import type { Trouble } from '../model.ts';
import { useViewer } from './viewer.ts';

const SWITCHES: [Exclude<keyof Trouble, 'refusal'>, string][] = [
  ['rateLimits', 'Extra rate limits (429)'],
  ['droppedReplies', 'Dropped responses'],
  ['doubleDelivery', 'Double delivery'],
  ['noAgentFeatures', 'No agent features'],
];

export function TroubleSwitches(): ReactNode {
  const { act, trouble } = useViewer();
  const [switches, setSwitches] = useState(trouble);
  // A switch moves at once, and then follows the server, where another tab may have moved it.
  useEffect(() => setSwitches(trouble), [trouble]);
  const { refusal } = switches;

  function change(changes: Partial<Trouble>): void {
    const next = { ...switches, ...changes };
    setSwitches(next);
    void act({ type: 'trouble', trouble: next });
  }

  function refuse(method: string, error = 'missing_scope'): void {
    change({ refusal: method ? { method, error } : null });
  }

  return (
    <fieldset className="trouble">
      <legend>Make Slack misbehave</legend>
      {SWITCHES.map(([name, label]) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={switches[name]}
            onChange={(event) => change({ [name]: event.target.checked })}
          />
          {label}
        </label>
      ))}
      <select
        aria-label="Refuse a method"
        value={refusal?.method ?? ''}
        onChange={(event) => refuse(event.target.value)}
      >
        <option value="">Refuse nothing</option>
        {REFUSABLE_METHODS.map((method) => (
          <option key={method} value={method}>
            Refuse {method}
          </option>
        ))}
      </select>
      {refusal && (
        <select
          aria-label="With this error"
          value={refusal.error}
          onChange={(event) => refuse(refusal.method, event.target.value)}
        >
          {[...new Set([...documentedErrors(refusal.method), refusal.error])].map((error) => (
            <option key={error}>{error}</option>
          ))}
        </select>
      )}
    </fieldset>
  );
}
