import { Move } from 'lucide-preact';
import type { VNode } from 'preact';
import { useJob } from '../../jobs/use-job';
import { AXES, flipFacing } from '../../stage/cut';
import { ProjectionSelect, SceneSelect } from '../../stage/scene-controls';
import { Viewport } from '../../stage/viewport';
import { Select, Slider, Switch } from '../../ui/controls';
import { Handle } from '../../ui/handle';
import { Figures, Panel } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { count, downTo, percent } from '../../ui/words';
import type { SectionInput, SectionResult } from './section.worker';
import SectionWorker from './section.worker?worker';
import type { Use, UseProps } from './settings';

export function useSection({ settings, update, stage }: UseProps): Use {
  const { use, axis, cut, flip } = settings;
  const job = useJob<SectionInput, SectionResult>(
    SectionWorker,
    use === 'section' ? stage.input && { ...stage.input, axis, cut, flip } : undefined,
  );
  const { pose, image, guide, equation, capPixels, warnings } = job.result ?? {};
  const setCut = (cut: number): void => update({ cut });

  return {
    title: 'Cut it open, and cap the cut',
    hint: 'Clipping alone would leave hollow shells. The stencil counts the faces behind the plane, and where they show that it is inside a solid, a cap is drawn. Drag the handle, or drop in a part of your own.',
    figure: (
      <Viewport stage={stage} job={job} overlay={guide && <PlaneHandle guide={guide} cut={cut} onCut={setCut} />}>
        <Picture image={image} label="The scene, cut open" />
        {guide && (
          <svg class="picture section-plane" viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden>
            <polygon points={guide.outline.join(' ')} />
            <polyline points={guide.track.join(' ')} />
          </svg>
        )}
      </Viewport>
    ),
    controls: (
      <>
        <SceneSelect stage={stage} />
        <ProjectionSelect stage={stage} />
        <Select
          label="Cut across"
          options={AXES}
          value={axis}
          onChange={(axis) => update({ axis, flip: flipFacing(pose, axis) })}
        />
        <Slider label="Position" min={0} max={1} step={0.005} value={cut} text={percent(cut)} onChange={setCut} />
        <Switch label="Keep the other side" value={flip} onChange={(flip) => update({ flip })} />
      </>
    ),
    figures: (
      <Panel title="This cut">
        <Figures
          of={{
            Kept: equation ? `${equation.keeps} ${downTo(equation.at, equation.extent / 1000)}` : '–',
            'Pixels of caps': count(capPixels),
          }}
        />
        {warnings?.map((warning) => (
          <p class="aside">{warning}</p>
        ))}
      </Panel>
    ),
  };
}

interface PlaneHandleProps {
  readonly guide: NonNullable<SectionResult['guide']>;
  readonly cut: number;
  readonly onCut: (cut: number) => void;
}

function PlaneHandle({ guide: { handle, track }, cut, onCut }: PlaneHandleProps): VNode {
  const [[startX, startY], [endX, endY]] = track;
  return (
    <div class="section-grip" style={{ left: `${100 * handle[0]}%`, top: `${100 * handle[1]}%` }}>
      <Handle label="Section plane" Icon={Move} value={cut} track={[endX - startX, endY - startY]} onChange={onCut} />
    </div>
  );
}
