import type { ReactNode } from 'react';
import type { Stats } from '../contract.ts';

export type Day = Stats['days'][number];

export interface Series {
  label: string;
  colour: 'green' | 'red' | 'blue' | 'amber' | 'grey' | 'violet';
  /** Null leaves a gap in a line. */
  of(day: Day): number | null;
}

interface MarksProps {
  days: Day[];
  series: Series[];
  top: number;
}

// Marks are placed in percentages, so that they fit any width without being stretched.
const percent = (share: number): string => `${share * 100}%`;

/** The lowest round number that holds `peak`, and whose half is round too. */
export function roundTop(peak: number): number {
  const power = 10 ** Math.floor(Math.log10(peak));
  return ([2, 4, 6, 8].find((step) => step * power >= peak) ?? 10) * power;
}

export function Bars({ days, series, top }: MarksProps): ReactNode {
  const width = Math.min(0.7 / days.length, 0.06);
  return days.flatMap((day, index) => {
    let base = 0;
    return series.map(({ label, colour, of }) => {
      const height = (of(day) ?? 0) / top;
      base += height;
      if (height === 0) return null;
      const x = percent((index + 0.5) / days.length - width / 2);
      const box = { x, y: percent(1 - base), width: percent(width), height: percent(height) };
      return <rect key={day.day + label} className={colour} rx={1} {...box} />;
    });
  });
}

export function Lines({ days, series, top }: MarksProps): ReactNode {
  return series.map(({ label, colour, of }) => {
    const points = days.map((day, index) => {
      const value = of(day);
      return value === null ? null : { ...day, x: percent((index + 0.5) / days.length), y: percent(1 - value / top) };
    });
    const marks = points.map((point, index) => {
      const last = points[index - 1];
      return (
        point && (
          <g key={point.day}>
            {last && <line x1={last.x} y1={last.y} x2={point.x} y2={point.y} />}
            <circle cx={point.x} cy={point.y} r={days.length > 30 ? 1.5 : 2.5} />
          </g>
        )
      );
    });
    return (
      <g key={label} className={colour}>
        {marks}
      </g>
    );
  });
}

export function Highlight({ index, count }: { index: number; count: number }): ReactNode {
  return <rect className="highlight" x={percent(index / count)} width={percent(1 / count)} height="100%" />;
}
