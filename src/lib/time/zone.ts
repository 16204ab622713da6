import { IANAZone } from 'luxon';

/** Every zone changes its offset on a quarter of an hour. */
const QUARTER_HOUR_MS = 900_000;
const REMEMBERED = 500;

/** Luxon asks Intl for each offset, which costs more than the rest of a date calculation. */
class RememberingZone extends IANAZone {
  readonly #offsets = new Map<number, number>();

  override offset(instant: number): number {
    const quarter = Math.floor(instant / QUARTER_HOUR_MS);
    if (this.#offsets.size >= REMEMBERED) this.#offsets.clear();
    const offset = this.#offsets.get(quarter) ?? super.offset(instant);
    this.#offsets.set(quarter, offset);
    return offset;
  }
}

const zones = new Map<string, IANAZone>();

export function zoneNamed(name: string): IANAZone {
  const zone = zones.get(name) ?? new RememberingZone(name);
  if (zone.isValid) zones.set(name, zone);
  return zone;
}
