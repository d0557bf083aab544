import type { VNode } from 'preact';
import { useSettings } from '../../link/use-settings';
import { ProjectionSelect, SceneSelect } from '../../stage/scene-controls';
import { useStage } from '../../stage/use-stage';
import { Segments } from '../../ui/controls';
import { Controls, Page } from '../../ui/page';
import './frame.css';
import { usePasses } from './pass-list';
import { FIELDS, TOPICS } from './settings';
import { useShadow } from './shadow';

export default function FramePage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const stage = useStage(settings, update);
  const topics = { passes: usePasses({ settings, update, stage }), shadow: useShadow({ settings, update, stage }) };
  const { controls, panel, ...page } = topics[settings.topic];
  return (
    <Page {...page}>
      <Controls>
        <Segments label="Topic" options={TOPICS} value={settings.topic} onChange={(topic) => update({ topic })} />
        <SceneSelect stage={stage} />
        <ProjectionSelect stage={stage} />
        {controls}
      </Controls>
      {panel}
    </Page>
  );
}
