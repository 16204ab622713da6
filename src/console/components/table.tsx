import type { ReactNode } from 'react';
import { Link } from 'react-router';

export interface Column<Row> {
  label: string;
  cell(row: Row): ReactNode;
  /** `main` takes the spare width. A `minor` one is left out on a narrow screen. */
  look?: 'main' | 'figure' | 'minor' | 'minor figure';
}

interface TableProps<Row> {
  rows: Row[];
  keyOf(row: Row): string | number;
  /** False leaves a column out. */
  columns: (Column<NoInfer<Row>> | false)[];
}

export function Table<Row>({ rows, keyOf, columns }: TableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table">
      <table>
        <thead>
          <tr>
            {shown.map(({ label, look }) => (
              <th key={label} scope="col" className={look}>
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ label, look, cell }) => (
                <td key={label} className={look}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** A row's name, with a quieter line under it. */
export function NameCell({ name, about, to }: { name: string; about?: ReactNode; to?: string }): ReactNode {
  return (
    <div className="named">
      {to ? <Link to={to}>{name}</Link> : <strong>{name}</strong>}
      {about && <small>{about}</small>}
    </div>
  );
}
