import { Download } from 'lucide-preact';
import type { VNode } from 'preact';
import { useSettings } from '../../link/use-settings';
import { openedModel, OWN_MODEL } from '../../models/model';
import { staging, useStage } from '../../stage/use-stage';
import { Segments, Select, Switch } from '../../ui/controls';
import { Controls, Figures, Page, Panel } from '../../ui/page';
import { count, time } from '../../ui/words';
import { useEdges } from './edges';
import { HORIZON_SIZE, useHorizon } from './horizon';
import './lines.css';
import { FIELDS, METHODS, PAPERS } from './settings';

const FORMATS = ['svg', 'dxf', 'pdf'] as const;

export default function LinesPage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const { method, scene, hidden, paper, dashes } = settings;
  const stage = useStage(settings, update, (room) => (method === 'horizon' ? HORIZON_SIZE : room));
  const props = { settings, update, stage };
  const methods = { edges: useEdges(props), horizon: useHorizon(props) };
  const { controls, panels, plot, save, ...page } = methods[method];

  // A plot has a camera of its own, so the user's model leaves the stage for it.
  const choose = (method: keyof typeof METHODS): void => {
    const builtIn = scene === OWN_MODEL ? FIELDS.scene.fallback : scene;
    update({ method, ...staging(method === 'edges' && openedModel.value ? OWN_MODEL : builtIn) });
  };

  return (
    <Page {...page}>
      <Controls>
        <Segments label="Method" options={METHODS} value={method} onChange={choose} />
        {controls}
        <Switch label="Hidden lines, dashed" value={hidden} onChange={(hidden) => update({ hidden })} />
      </Controls>
      {panels}
      <Panel title="The whole drawing">
        <Figures
          of={{
            'Visible paths': count(plot?.visible.paths),
            'Hidden paths': count(plot?.hidden?.paths),
            Time: time(plot?.milliseconds),
          }}
        />
        {plot?.warnings.map((warning) => (
          <p class="aside">{warning}</p>
        ))}
        {hidden && (
          <Switch label="Save each dash as a stroke" value={dashes} onChange={(dashes) => update({ dashes })} />
        )}
        <div class="saving">
          <Select label="Paper" options={PAPERS} value={paper} onChange={(paper) => update({ paper })} />
          {FORMATS.map((format) => (
            <button
              type="button"
              class="primary"
              aria-label={`Download ${format.toUpperCase()}`}
              onClick={() => save(format)}
            >
              <Download size={17} />
              {format.toUpperCase()}
            </button>
          ))}
        </div>
      </Panel>
    </Page>
  );
}
