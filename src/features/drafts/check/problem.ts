/** Why a version may not be published. `line` counts from 1, and `text` is that line. */
export type Problem =
  /** `truth` is what the snapshot has in its place. A review that an earlier release began has none. */
  | { kind: 'figure'; line: number; text: string; figure: string; truth?: string[] }
  /** `link` is one outside the list of sources, which a person may keep as no citation. */
  | { kind: 'citation' | 'link'; line: number; text: string; citation: string }
  | { kind: 'secret'; line: number; secret: string }
  | { kind: 'section'; title: string; line: number | null }
  | { kind: 'not_current' | 'not_publisher' | 'no_approver' | 'no_second_person' };

/** Problems as they are found. A null is a step that found none, after which the caller may let others run. */
export type Findings = Generator<Problem | null>;

/** Of each check. Ruling a figure out is costly, each problem quotes its line, and one is enough to refuse. */
export const MAX_PROBLEMS = 200;
