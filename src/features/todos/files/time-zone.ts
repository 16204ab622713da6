import ICAL from 'ical.js';
import { FixedOffsetZone, IANAZone } from 'luxon';

const MINUTE_MS = 60_000;
const WEEK_MS = 7 * 24 * 60 * MINUTE_MS;

/** A VTIMEZONE with each change of offset between two moments, for apps that do not know the zone by name. */
export function timeZoneComponent(name: string, from: number, to: number): ICAL.Component {
  const zone = IANAZone.create(name);
  const component = new ICAL.Component('vtimezone');
  component.addPropertyWithValue('tzid', name);
  const start = Math.floor(from / WEEK_MS) * WEEK_MS - WEEK_MS;
  let offset = zone.offset(start);
  component.addSubcomponent(observance(start, offset, offset));
  for (let week = start; week < to; week += WEEK_MS) {
    const next = zone.offset(week + WEEK_MS);
    if (next !== offset) component.addSubcomponent(observance(changeWithin(zone, week, week + WEEK_MS), offset, next));
    offset = next;
  }
  return component;
}

/** The first minute with the new offset. */
function changeWithin(zone: IANAZone, before: number, after: number): number {
  if (after - before <= MINUTE_MS) return after;
  const middle = before + Math.floor((after - before) / 2 / MINUTE_MS) * MINUTE_MS;
  return zone.offset(middle) === zone.offset(before)
    ? changeWithin(zone, middle, after)
    : changeWithin(zone, before, middle);
}

function observance(moment: number, from: number, to: number): ICAL.Component {
  const format = (offset: number): string => FixedOffsetZone.instance(offset).formatOffset(0, 'short');
  return new ICAL.Component([
    to > from ? 'daylight' : 'standard',
    [
      ['dtstart', {}, 'date-time', new Date(moment + from * MINUTE_MS).toISOString().slice(0, 19)],
      ['tzoffsetfrom', {}, 'utc-offset', format(from)],
      ['tzoffsetto', {}, 'utc-offset', format(to)],
    ],
    [],
  ]);
}
