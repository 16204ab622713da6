import type { Parser } from 'chrono-node';
import { anyOf, pattern } from '../text/pattern.ts';
import { phrase } from './phrase.ts';

/** People write "PST" all year for the clock in California, so names lead to places and not to fixed offsets. */
const NAMES: Record<string, string> = {
  UTC: 'utc gmt zulu',
  'America/Los_Angeles': 'pt pst pdt pacific 太平洋 美西 洛杉矶 旧金山',
  'America/Denver': 'mt mst mdt mountain',
  'America/Chicago': 'ct cst cdt central 芝加哥',
  'America/New_York': 'et est edt eastern 美东 纽约',
  'America/Anchorage': 'akst akdt',
  'America/Sao_Paulo': 'brt',
  'Pacific/Honolulu': 'hst',
  'Europe/London': 'bst 伦敦 英国',
  'Europe/Berlin': 'cet cest 柏林 巴黎 德国 法国',
  'Europe/Athens': 'eet eest',
  'Europe/Moscow': 'msk 莫斯科',
  'Asia/Kolkata': 'ist 印度',
  'Asia/Singapore': 'sgt 新加坡',
  'Asia/Hong_Kong': 'hkt 香港',
  'Asia/Shanghai': '北京 中国 上海',
  'Asia/Taipei': '台北 台湾',
  'Asia/Tokyo': 'jst 东京 日本',
  'Asia/Seoul': 'kst 首尔 韩国',
  'Australia/Sydney': 'aest aedt 悉尼',
  'Pacific/Auckland': 'nzst nzdt',
};

/** These name a zone only before "time". */
const PLACES: Record<string, string> = {
  'America/Los_Angeles': 'la sf california seattle san_francisco',
  'America/New_York': 'ny nyc boston',
  'Europe/London': 'uk',
  'Asia/Shanghai': 'beijing china',
  'Asia/Kolkata': 'india delhi mumbai bangalore',
  'Asia/Tokyo': 'japan',
};

function byName(table: Record<string, string>): Map<string, string> {
  const pairs = Object.entries(table).flatMap(([zone, names]) =>
    names.split(' ').map((name): [string, string] => [name.replace('_', ' '), zone]),
  );
  return new Map(pairs);
}

const ZONES = byName(NAMES);
const CITIES = new Map([
  ...Intl.supportedValuesOf('timeZone').map((zone): [string, string] => [
    zone.replace(/.*\//, '').replaceAll('_', ' ').toLowerCase(),
    zone,
  ]),
  ...byName(PLACES),
]);

export const ZONE = anyOf(ZONES.keys());

/** Marks a zone as a fixed offset, in minutes east of UTC. */
export function fixedZone(minutes: number): string {
  const size = Math.abs(minutes);
  const twoDigits = (number: number): string => String(number).padStart(2, '0');
  return `${minutes < 0 ? '-' : '+'}${twoDigits(Math.floor(size / 60))}:${twoDigits(size % 60)}`;
}

const abbreviation = phrase(
  pattern`\(?(?<name>${ZONE})(?:(?<sign>[+-])(?<hours>0?\d|1[0-4]):?(?<minutes>[0-5]\d)?)?
    (?<time>(?: standard| daylight)? time\b|时间)?(?:(?<=\([^()]{1,30})\))?`,
  ({ name = '', sign, hours, minutes, time }, { after }) => {
    // "Central station" and 北京出差 are places.
    const isWord = name.length > 4 ? /^ (?!on|at|to|with|for|tomorrow|today)[a-z]/.test(after) : !/[a-z]/.test(name);
    if (isWord && !time) return null;
    const zone = sign ? fixedZone(Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes ?? 0))) : ZONES.get(name);
    return { zone, weak: true };
  },
);

const cityTime = phrase(pattern`\b(?<city>[a-z]{2,12}(?: [a-z]{2,12})?) time\b`, ({ city = '' }) =>
  CITIES.has(city) ? { zone: CITIES.get(city), weak: true } : null,
);

/** The "+0100" of a mail header. Without seconds before it, "-1000" may end a range. */
const offsetAfterClock = phrase(
  pattern`(?<sign>[+-])(?<hours>0\d|1[0-4]):?(?<minutes>00|30|45)\b`,
  ({ sign, hours, minutes }, { before }) =>
    /\d:\d\d:\d\d $/.test(before)
      ? { zone: fixedZone(Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes))), weak: true }
      : null,
);

export const zones: Parser[] = [abbreviation, cityTime, offsetAfterClock];
