import type { ComponentChildren, VNode } from 'preact';

interface PageProps {
  readonly title: string;
  /** A sentence or two on what to try. */
  readonly hint: string;
  /** What fills the page. The children stand beside it, or below it on a phone. */
  readonly figure: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Page({ title, hint, figure, children }: PageProps): VNode {
  return (
    <main>
      <div class="lede">
        <h1>{title}</h1>
        <p>{hint}</p>
      </div>
      <div class="figure">{figure}</div>
      <aside>{children}</aside>
    </main>
  );
}

export function Panel({
  title,
  action,
  children,
}: {
  title: string;
  action?: VNode;
  children: ComponentChildren;
}): VNode {
  return (
    <section class="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {action}
      </header>
      {children}
    </section>
  );
}

export function Controls({ label = 'Settings', children }: { label?: string; children: ComponentChildren }): VNode {
  return (
    <section class="panel controls" aria-label={label}>
      {children}
    </section>
  );
}

/** A row of large figures, by their captions. */
export function Figures({ of }: { of: Readonly<Record<string, string>> }): VNode {
  return (
    <dl class="figures">
      {Object.entries(of).map(([caption, value]) => (
        <div>
          <dt>{caption}</dt>
          <dd aria-label={caption}>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface TableProps {
  readonly label: string;
  readonly columns: readonly ComponentChildren[];
  readonly rows: readonly { readonly cells: readonly ComponentChildren[]; readonly state?: 'current' | 'spent' }[];
}

export function Table({ label, columns, rows }: TableProps): VNode {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ cells, state }) => (
          <tr class={state}>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
