import textTable from 'text-table';
import { algorithmsTable, countersTable, describeView, tuningTable } from './comparison';
import { printable } from './format';
import { crossoversTable, estimatesTable, sweepTable } from './sweeps';
import type { Findings, Row, Table } from './table';

const GAP = '  ';

/** Tables for a terminal. Control characters in names are spelled out. */
export function formatTables({ comparison, sweeps = [], estimates }: Findings): string {
  const tables = [
    ...(comparison ? [algorithmsTable(comparison), tuningTable(comparison), countersTable(comparison)] : []),
    ...sweeps.flatMap((sweep) => [sweepTable(sweep), crossoversTable(sweep)]),
    ...(estimates ? [estimatesTable(estimates)] : []),
  ];
  const blocks = tables.filter(({ groups }) => groups.length > 0).map(formatTable);
  return [...(comparison ? [describeView(comparison)] : []), ...blocks].join('\n\n');
}

function formatTable({ title, note, columns, groups }: Table): string {
  const indented = ({ cells: [first, ...rest], remark }: Row): Row => ({
    cells: [GAP + first, ...rest].map(printable),
    remark: remark && printable(remark),
  });
  const rows: Row[] = [
    { cells: columns },
    ...groups.flatMap(({ label, members }) => [...(label ? [{ cells: [label] }] : []), ...members.map(indented)]),
  ];
  const align = columns.map((_, i) => (i === 0 ? 'l' : 'r'));
  const grid = textTable(
    rows.map(({ cells }) => [...cells]),
    { align, hsep: GAP },
  ).split('\n');
  // A remark runs across the columns that its row leaves empty.
  const indent = Math.max(...rows.map(({ cells }) => cells[0].length));
  const lines = rows.map(({ remark }, i) => (remark ? grid[i].padEnd(indent) + GAP + remark : grid[i]));
  return [title.toUpperCase(), note, ...lines].join('\n');
}
