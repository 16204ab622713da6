import { z } from 'zod';
import { fingerprint } from '../../../lib/ids.ts';
import { asLine, asLink, parseBody, type WebhookDelivery } from '../delivery.ts';
import type { Messages } from '../wording.ts';

const LISTED = 10;
/** A copy from another replica, or after a time-out, comes within this. */
const LATEST_COPY_MS = 120_000;

const texts = z
  .record(z.string(), z.string())
  .nullish()
  .transform((given) => given ?? {});
const status = z.enum(['firing', 'resolved']);

const alertSchema = z.looseObject({
  status,
  labels: texts,
  annotations: texts,
  startsAt: z.string().optional(),
  fingerprint: z.string().optional(),
  generatorURL: z.string().optional(),
});

const groupSchema = z.looseObject({
  groupKey: z.string().optional(),
  groupLabels: texts,
  commonLabels: texts,
  truncatedAlerts: z.number().nullish(),
  alerts: z.array(alertSchema).min(1),
});

type Alert = z.output<typeof alertSchema>;

/**
 * Alertmanager gives a delivery no id, and sends a group again on a timer, from each of its replicas, and after a
 * time-out. So what is news is an alert's firing and its end, each once.
 */
export function readAlertmanager(body: unknown, t: Messages['webhooks']): WebhookDelivery {
  const { alerts, ...group } = parseBody(groupSchema, body, 'Alertmanager');
  const thread = group.groupKey ?? fingerprint(group.groupLabels);
  const known = alerts.map((alert) => {
    const episode = `${thread}\n${alert.fingerprint ?? fingerprint(alert.labels)}\n${alert.startsAt}`;
    return { alert, fired: `${episode}\nfiring`, ended: `${episode}\nresolved` };
  });
  return {
    thread,
    keys: known.flatMap(({ fired, ended }) => [fired, ended]),
    news(ageOf) {
      // An alert that lapsed while Prometheus was out of reach fires again with its old start.
      const again = known.filter(
        ({ alert, ended }) => alert.status === 'firing' && (ageOf(ended) ?? 0) > LATEST_COPY_MS,
      );
      const isKnown = (key: string): boolean =>
        ageOf(key) !== undefined && !again.some(({ fired, ended }) => key === fired || key === ended);
      const keys = known
        .flatMap(({ alert, fired, ended }) => (alert.status === 'firing' ? [fired] : [fired, ended]))
        .filter((key) => !isKnown(key));
      if (keys.length === 0) return null;
      // A late copy may still call an alert firing that has ended.
      const firing = known.filter(({ alert, ended }) => alert.status === 'firing' && !isKnown(ended));
      const shown = (firing.length > 0 ? firing : known).map(({ alert }) => alert);
      const { alertname, ...others } = {
        ...group.groupLabels,
        alertname: group.commonLabels.alertname ?? group.groupLabels.alertname ?? shown[0]?.labels.alertname,
      };
      const kind = asLine(alertname ?? t.alert, 100);
      const about = [...new Set([...Object.values(others), group.commonLabels.severity ?? []].flat())].join(', ');
      const unlisted = Math.max(0, shown.length - LISTED) + (group.truncatedAlerts ?? 0);
      const lines = [
        ...shown.slice(0, LISTED).map((alert) => describe(alert, group.groupLabels)),
        ...(unlisted > 0 ? [t.more(unlisted)] : []),
      ];
      return {
        keys,
        forget: again.map(({ ended }) => ended),
        notice: {
          state: firing.length > 0 ? 'firing' : 'resolved',
          kind,
          title: asLine(about ? `${kind} (${about})` : kind, 150),
          lines,
          link: asLink(shown[0]?.generatorURL),
        },
        sources: firing.map(({ alert, fired }) => ({
          key: fired,
          data: { ...group, ...alert },
          isNew: !isKnown(fired),
        })),
      };
    },
  };
}

function describe({ labels, annotations }: Alert, ofGroup: Record<string, string>): string {
  const own = Object.entries(labels).filter(
    ([name]) => !['alertname', 'severity'].includes(name) && !Object.hasOwn(ofGroup, name),
  );
  const said = [annotations.summary, annotations.description ?? annotations.message].filter(Boolean).join(' · ');
  return asLine([said, own.map(([name, value]) => `${name}=${value}`).join(' ')].filter(Boolean).join(' · '), 400);
}
