import type { VNode } from 'preact';
import { useSettings } from '../../link/use-settings';
import { useStage } from '../../stage/use-stage';
import { Segments } from '../../ui/controls';
import { Controls, Page } from '../../ui/page';
import { useCockpit } from './cockpit';
import { useSection } from './section';
import { FIELDS } from './settings';
import './stencil.css';

const USES = { cockpit: 'Cockpit', section: 'Section' };

export default function StencilPage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const stage = useStage(settings, update);
  const uses = { cockpit: useCockpit({ settings, update, stage }), section: useSection({ settings, update, stage }) };
  const { controls, figures, ...page } = uses[settings.use];

  return (
    <Page {...page}>
      <Controls>
        <Segments label="Use of the stencil" options={USES} value={settings.use} onChange={(use) => update({ use })} />
        {controls}
      </Controls>
      {figures}
    </Page>
  );
}
