// Follows links, and takes the user's model from page to page.

import { changeLink, quoted, settingsIn, splitLink } from '../link/link';
import { lastLinks, modelOfAddress, route, setAddress } from '../link/route';
import { openedEnvironment, openedModel, OWN_MODEL, placement, UNPLACED, type OpenedModel } from '../models/model';
import { PAGES, type PageEntry } from '../pages';
import { dismiss, notify } from './notices';

/** Takes out of a link what was chosen for one scene, and would not suit another. */
const AFRESH = { camera: null, up: null, spot: null, step: null, animation: null, time: null };

/** The link that is being shown without its model, and that model's id if the history knows it. */
let waiting: { readonly link: string; readonly model: string | undefined } | undefined;

const showsModel = (link: string): boolean =>
  settingsIn(splitLink(link).query).get('scene')?.toLowerCase() === OWN_MODEL;

export const pageAt = (path: string): PageEntry => PAGES.find((page) => page.path === path) ?? PAGES[0];

/** The page as it was left, but with the model as it is placed now. */
export function linkTo({ path }: PageEntry): string {
  const link = lastLinks.value[path] ?? `#/${path}`;
  if (!showsModel(link)) return link;
  const { up, projection, camera } = placement.value;
  return changeLink(link, {
    up: up === UNPLACED.up ? null : up,
    projection: projection === UNPLACED.projection ? null : projection,
    camera,
  });
}

function show(link: string, isWaiting = false): void {
  route.value = { ...splitLink(link), visit: route.peek().visit + 1, isWaiting };
}

function go(link: string): void {
  waiting = undefined;
  dismiss('link');
  setAddress(link, openedModel.peek()?.id);
  show(link);
}

function follow(): void {
  const { path, query } = splitLink(location.hash);
  const [page, model, placedFor] = [pageAt(path), openedModel.peek(), modelOfAddress()];
  const link = `#/${page.path}?${query}`;

  if (path && path !== page.path) {
    go(`#/${page.path}`);
    const title = `There is no page ${quoted(path)}`;
    notify('link', { tone: 'error', title, lines: [`This is the ${page.title} page instead.`] });
  } else if (!page.forModel || !showsModel(link)) {
    go(model && !query ? linkTo(page) : link);
  } else if (model) {
    go((placedFor ?? model.id) === model.id ? link : changeLink(link, { ...AFRESH, ...placement.peek() }));
  } else {
    waiting = { link, model: placedFor };
    const lines = ['A link cannot carry a file. Open the same model here to see it as the link does.'];
    notify('link', { tone: 'error', title: 'This link is of a model on someone’s disk', lines });
    show(changeLink(link, { ...AFRESH, scene: null }), true);
  }
}

function putOnEveryPage({ id }: OpenedModel): void {
  const links = { ...lastLinks.peek() };
  for (const { path, forModel } of PAGES) {
    if (forModel) links[path] = changeLink(links[path] ?? `#/${path}`, { ...AFRESH, ...forModel, scene: OWN_MODEL });
  }
  lastLinks.value = links;
  placement.value = UNPLACED;

  const page = pageAt(route.peek().path);
  if (waiting && (waiting.model ?? id) === id) go(waiting.link);
  else if (page.forModel) go(links[page.path]);
  else location.hash = links[PAGES[0].path];
}

function lightTheView(): void {
  const link = changeLink(linkTo(PAGES[0]), { environment: OWN_MODEL });
  if (route.peek().path === PAGES[0].path) go(link);
  else location.hash = link;
}

export function startNavigation(): void {
  follow();
  addEventListener('hashchange', follow);
  openedModel.subscribe((model) => model && putOnEveryPage(model));
  openedEnvironment.subscribe((environment) => environment && lightTheView());
}
