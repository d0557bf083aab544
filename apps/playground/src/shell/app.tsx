import type { ComponentType, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { route } from '../link/route';
import { DropZone } from '../models/drop-zone';
import type { PageEntry } from '../pages';
import { Header } from './header';
import { pageAt } from './navigation';
import { Notices, notify } from './notices';

export function App(): VNode {
  const { path, visit } = route.value;
  return (
    <>
      <Header />
      <LazyPage key={visit} page={pageAt(path)} />
      <DropZone />
      <Notices />
    </>
  );
}

function LazyPage({ page }: { page: PageEntry }): VNode {
  const [loaded, setLoaded] = useState<{ default: ComponentType }>();
  useEffect(() => {
    document.title = `${page.title} · zb playground`;
    page.load().then(setLoaded, () => {
      const lines = ['Check the connection, and reload.'];
      notify('link', { tone: 'error', title: `The ${page.title} page could not be loaded`, lines });
    });
  }, [page]);
  return loaded ? <loaded.default /> : <main aria-busy />;
}
