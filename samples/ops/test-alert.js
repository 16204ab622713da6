// Sends the sandbox's webhook what Alertmanager would: node test-alert.js URL firing|resolved
import { readFileSync, writeFileSync } from 'node:fs';

const [url, status] = process.argv.slice(2);
// An alert ends under the time at which it began.
if (status === 'firing') writeFileSync('.alert-began', new Date().toISOString());
const startsAt = readFileSync('.alert-began', { encoding: 'utf8', flag: 'a+' });
const labels = { alertname: 'NodeNeedsPatch', instance: 'web-2' };
const alert = { status, labels, startsAt, annotations: { summary: 'web-2 runs an old kernel' } };
const response = await fetch(url, {
  method: 'POST',
  headers: { authorization: 'Bearer sandbox' },
  body: JSON.stringify({ groupKey: 'sample', groupLabels: { alertname: labels.alertname }, alerts: [alert] }),
});
const next = status === 'firing' ? ' To end it, say "Resolve the test alert".' : '';
console.log(response.ok ? `Sent. Look in #team.${next}` : await response.text());
process.exitCode = response.ok ? 0 : 1;
