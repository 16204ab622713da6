import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { domainToASCII } from 'node:url';
import ipaddr from 'ipaddr.js';
import { ToolRefusal } from '../../src/lib/errors.ts';
import { hostOf } from '../../src/lib/proxy/variables.ts';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** A domain covers its subdomains. */
export function isAllowedHost(host: string, allow: string[]): boolean {
  return allow.some((entry) => {
    if (entry === '*') return true;
    if (isIP(entry)) return isIP(host) !== 0 && isWithin(host, entry);
    return `.${host}`.endsWith(`.${domainToASCII(entry)}`);
  });
}

/** Whether `host`, having resolved to `address`, may be connected to. */
export function isAllowedAddress(host: string, address: string, allowPrivate: string[]): boolean {
  const parsed = ipaddr.process(address);
  if (parsed.range() === 'unicast' && (parsed.kind() === 'ipv4' || parsed.match(GLOBAL_IPV6))) return true;
  return isListedName(host, allowPrivate) || allowPrivate.some((entry) => isRange(entry) && isWithin(address, entry));
}

/** Such a name may lead to any address. */
export function isListedName(host: string, allowPrivate: string[]): boolean {
  return allowPrivate.some((entry) => !isRange(entry) && domainToASCII(entry) === host);
}

function isRange(entry: string): boolean {
  return isIP(entry.replace(/\/.*/, '')) !== 0;
}

export function privateAddress(host: string): ToolRefusal {
  return new ToolRefusal('private_address', `${host} is a private address. An admin can add it to web.allowPrivate.`);
}

function isWithin(address: string, range: string): boolean {
  const parsed = ipaddr.process(address);
  const [network, bits] = ipaddr.parseCIDR(range.includes('/') ? range : `${range}/${isIP(range) === 4 ? 32 : 128}`);
  return parsed.kind() === network.kind() && parsed.match(network, bits);
}

export function checkUrl(url: URL, allow: string[]): void {
  if (!/^https?:$/.test(url.protocol)) throw new ToolRefusal('not_allowed', 'Only http and https addresses are read.');
  if (url.username || url.password)
    throw new ToolRefusal('not_allowed', 'An address must not hold a user or password.');
  if (!isAllowedHost(hostOf(url), allow)) {
    throw new ToolRefusal('not_allowed', `${hostOf(url)} is not an allowed domain. An admin can add it to web.allow.`);
  }
}

/** The socket connects to the very addresses that were checked, so a name cannot change its answer in between. */
export function guardedLookup(url: URL, allowPrivate: string[]): LookupFunction {
  const host = hostOf(url);
  const refusal = privateAddress(host);
  // Node does not look up an address that is written out.
  if (isIP(host) && !isAllowedAddress(host, host, allowPrivate)) throw refusal;
  return (name, options, done) =>
    lookup(name, { ...options, all: true }, (error, found) => {
      const allowed = error ? [] : found.filter(({ address }) => isAllowedAddress(host, address, allowPrivate));
      const [first] = allowed;
      if (!first) done(error ?? refusal, []);
      else if (options.all) done(null, allowed);
      else done(null, first.address, first.family);
    });
}
