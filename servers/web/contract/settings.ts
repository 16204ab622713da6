import { isIP } from 'node:net';
import { domainToASCII } from 'node:url';
import { z } from 'zod';
import { amount, flag, list, named, pairs, risk, section, text } from '../../../src/lib/settings-fields.ts';

function isRange(entry: string): boolean {
  const [, address = '', bits = '0'] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(entry) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

function isDomain(entry: string): boolean {
  return !/[/:]/.test(entry) && /^[\w-]+(\.[\w-]+)*$/.test(domainToASCII(entry));
}

const api = section({
  url: text.refine((url) => {
    const parsed = URL.parse(url);
    return parsed && /^https?:$/.test(parsed.protocol) && !(parsed.username || parsed.password || parsed.search);
  }, 'must be an http or https address with no password or query, such as https://api.example.com/v1'),
  description: text.optional(),
  headers: pairs,
  methods: list(
    text
      .toUpperCase()
      .pipe(z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'], 'must be GET, POST, PUT, PATCH or DELETE')),
    '[GET, POST]',
  )
    .min(1, 'must name a method')
    .default(['GET']),
  risk: risk.default('destructive'),
});

export const webSettings = section({
  allow: list(
    text
      .overwrite((entry) => entry.replace(/^\*?\./, ''))
      .refine(
        (entry) => entry === '*' || isIP(entry) !== 0 || isDomain(entry),
        'must be "*", or a domain such as example.com, which covers its subdomains',
      ),
    '[example.com]',
  ).default([]),
  allowPrivate: list(
    text.refine(
      (entry) => isRange(entry) || isDomain(entry),
      'must be a host name, an address, or a range such as 10.1.0.0/16',
    ),
    '[wiki.internal]',
  ).default([]),
  trustProxy: flag.default(false),
  apis: named(api).default({}),
  timeoutSeconds: amount(20, 600),
  maxMegabytes: amount(5, 50),
}).refine(({ allow, apis }) => allow.length + Object.keys(apis).length > 0, 'needs "allow" or "apis"');

export type WebConfig = z.output<typeof webSettings>;

export type ApiConfig = z.output<typeof api>;
