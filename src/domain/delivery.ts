/** What has become of a message's latest version, with all its pages. `error` is Slack's. */
export type Delivery =
  { state: 'delivered' } | { state: 'pending'; error: string | null } | { state: 'undelivered'; error: string };
