import { expect, test } from 'vitest';
import { soon } from '../visit';

// Links as the first release wrote them, with each of its settings; and then the defaults that they relied on.
const STAGE = 'projection=orthographic&camera=1,2,5,0,0.5,0';
const PAGES = {
  view: [
    `scene=cycle&${STAGE}&output=depth&method=newell&format=unorm16&cull=none&size=320x180&edges=true&spot=0.1,-0.05`,
    'scene=demo&projection=perspective&output=color&method=zbuffer&format=float32-reversed&cull=auto&size=fit&edges=false',
  ],
  compare: [
    `scene=cycle&${STAGE}&layout=apart&left=bsp&right=webgl&wipe=0.25&marks=false&sweep=depth&all=true`,
    'scene=piercing&layout=wipe&left=painter&right=zbuffer&marks=true&sweep=triangles&all=false',
  ],
  step: [
    `scene=cycle&${STAGE}&method=newell&grid=48x32&speed=50&step=8`,
    'scene=planes&method=zbuffer-reference&grid=24x16&speed=10&step=-1',
  ],
  precision: ['camera=1,2,9,0,0,0&format=float32&near=0.01&far=1000', 'format=unorm16&near=0.1&far=100'],
  stencil: [
    `use=section&cockpit=false&tags=true&lap=0.25&scene=concave&${STAGE}&axis=y&cut=0.3&flip=true`,
    'use=cockpit&cockpit=true&tags=false&lap=0&scene=demo&axis=z&cut=0.52&flip=false',
  ],
  lines: [
    `method=horizon&hidden=true&paper=letter&scene=cycle&${STAGE}&crease=10&surface=hills&curves=11&speed=2&step=40`,
    'method=edges&hidden=false&paper=a4&scene=demo&crease=30&surface=ripple&curves=41&speed=250',
  ],
  city: [
    'buildings=900&culling=false&buffer=true&exact=true&lap=0.3&look=10&altitude=35',
    'buildings=2500&culling=true&buffer=false&exact=false&lap=0&look=0&altitude=2',
  ],
};

export default ({ open, isIsolated }) => {
  if (!isIsolated) return;

  test('links of version 1 keep every setting, and every default', { timeout: 300_000 }, async () => {
    const visit = await open('#/step', { viewport: { width: 400, height: 700 } });
    // The page writes its settings back in its own order, less those at their defaults.
    const rewritten = async (path, query) => {
      await visit.follow(`#/${path}?${query}&v=1`);
      await soon(() => visit.page.url()).toContain('?v=1');
      expect(await visit.page.getByRole('alert').allInnerTexts()).toEqual([]);
      return visit.page.url().split('?v=1')[1];
    };
    for (const [path, [settings, defaults]] of Object.entries(PAGES)) {
      expect(await rewritten(path, settings)).toBe(`&${settings}`);
      expect(await rewritten(path, defaults)).toBe('');
    }
  });
};
