import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf } from '../../../lib/errors.ts';
import { proxyFaultAt } from '../../../lib/proxy/diagnose.ts';
import { proxyFor, useProxies } from '../../../lib/proxy/index.ts';
import { openTunnel } from '../../../lib/proxy/tunnel.ts';
import { type Environment, hostOf, portOf, readProxies } from '../../../lib/proxy/variables.ts';
import { proxyFaultBeforeSlack } from '../../slack/unreachable.ts';
import { type Finding, fail, ok, warn } from './finding.ts';

const CHECK = 'Proxy';

/** Puts the proxy to use, so the checks that follow go the way that the bot will. */
export async function checkProxy(
  env: Environment,
  slackApiUrl?: string,
): Promise<{ findings: Finding[]; cutsOffSlack: boolean }> {
  const proxies = readProxies(env);
  if (!proxies) return { findings: [], cutsOffSlack: false };
  await useProxies(env);
  const { http, https, direct } = proxies;
  const routes = [
    `https through ${https.origin}`,
    http ? `http through ${http.origin}` : 'http directly',
    ...(direct.length > 0 ? [`not for ${direct.join(', ')}`] : []),
  ];
  const forSlack = slackApiUrl ? proxyFor(new URL(slackApiUrl)) : null;
  const others = [https, http].flatMap((proxy) => (proxy && proxy.origin !== forSlack?.origin ? proxy : []));
  const faults = await Promise.all([
    slackApiUrl ? proxyFaultBeforeSlack(slackApiUrl) : null,
    ...[...new Set(others)].map(proxyFaultAt),
  ]);
  const findings = faults.flatMap((fault) => (fault ? fail(CHECK, fault.detail, fault.fix) : []));
  if (findings.length === 0) findings.push(ok(CHECK, routes.join('; ')));
  if (['localhost', '127.0.0.1'].some((host) => proxyFor(new URL(`http://${host}`)))) {
    const detail = 'A model or server on this machine would be asked for through the proxy too.';
    findings.push(warn(CHECK, detail, 'Add localhost,127.0.0.1 to NO_PROXY.'));
  }
  return { findings, cutsOffSlack: Boolean(faults[0]) };
}

/** Node only warns of a file that it cannot load, and then trusts nothing more. */
export function checkAuthority({ NODE_EXTRA_CA_CERTS: path }: Environment): Finding[] {
  if (!path) return [];
  try {
    new X509Certificate(readFileSync(path, 'utf8'));
    return [ok('Certificates', `those of ${path} are trusted too`)];
  } catch (error) {
    const detail = `NODE_EXTRA_CA_CERTS: no certificate can be read from ${path} (${messageOf(error)}).`;
    return [fail('Certificates', detail, "Point it at your authority's certificate, in PEM format.")];
  }
}

/** Slack's socket has another host than its API, which a proxy may not allow. Nothing is sent to it. */
export async function checkSocketTunnel(address: string | undefined): Promise<Finding | null> {
  const url = URL.parse(address ?? '');
  const proxy = url && proxyFor(url);
  if (!url || !proxy) return null;
  try {
    (await openTunnel(proxy, hostOf(url), portOf(url))).destroy();
    return null;
  } catch (error) {
    const fix = `Have the proxy allow CONNECT to ${url.host}, and WebSockets over it.`;
    return fail(CHECK, `Socket Mode cannot connect: ${messageOf(error)}.`, fix);
  }
}
