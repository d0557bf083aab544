import { Download, FileDigit } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { useSavingJob } from '../../jobs/use-saving';
import { useSettings } from '../../link/use-settings';
import { openedEnvironment, OWN_MODEL } from '../../models/model';
import { ProjectionSelect, SceneSelect } from '../../stage/scene-controls';
import type { Size } from '../../stage/shot';
import { useStage } from '../../stage/use-stage';
import { Viewport } from '../../stage/viewport';
import { IconButton, Segments, Select, Switch } from '../../ui/controls';
import { Controls, Figures, Page, Panel } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { count, FORMAT_LABELS, METHOD_LABELS, time } from '../../ui/words';
import type { ViewInput, ViewResult } from './draw.worker';
import DrawWorker from './draw.worker?worker';
import { LightPanel } from './light-panel';
import type { Legend } from './maps';
import { PixelCue, PixelPanel } from './pixel-panel';
import { usePlayback } from './playback';
import { CULLING, FIELDS, OUTPUTS, SIZES } from './settings';
import { pixelOf, spotOf } from './spot';
import './view.css';

export default function ViewPage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const { output, method, format, cull, size, edges, spot, environment, rotation, exposure, shadows, ground } =
    settings;
  const [width, height] = size.split('x').map(Number);
  const fixed: Size | undefined = size === 'fit' ? undefined : { width, height };
  const stage = useStage(settings, update, (room) => fixed ?? room);
  const { input } = stage;
  const playback = usePlayback((typeof input?.source === 'object' && input.source.animations) || [], settings, update);
  const shot = useMemo(() => input && { ...input.shot, time: playback.time }, [input?.shot, playback.time]);

  const job = useSavingJob<ViewInput, ViewResult>(
    DrawWorker,
    input &&
      shot && {
        ...{ ...input, shot, output, method, format, cull, edges, spot, exposure, shadows, ground },
        animation: playback.animation,
        environment: environment === OWN_MODEL ? (openedEnvironment.value?.map ?? 'studio') : environment,
        environmentRotation: rotation,
      },
  );
  const { image, legend, triangles, milliseconds, threads } = job.result ?? {};
  const explanation = spot ? job.result?.explanation : undefined;

  const save = (format: 'picture' | 'values'): void => {
    playback.pause();
    job.save(format);
  };
  const pick = (x: number, y: number): void => shot && update({ spot: spotOf(shot, x, y) });
  const stopExplaining = (): void => {
    update({ spot: null });
    document.querySelector<HTMLElement>('.surface')?.focus();
  };

  const marker = spot && image && (
    <span
      class="marker"
      style={{ left: `${50 + (100 * spot[0] * image.height) / image.width}%`, top: `${50 + 100 * spot[1]}%` }}
    />
  );
  return (
    <Page
      title="What is visible from here?"
      hint="Drag to orbit and scroll to zoom, then click a pixel to see every surface that competed for it. Drop in a model of your own at any time."
      figure={
        <>
          <Viewport
            stage={stage}
            job={job}
            shape={fixed}
            onPick={(x, y) => shot && pick(Math.floor(x * shot.width), Math.floor(y * shot.height))}
            tools={
              <>
                {output !== 'color' && (
                  <IconButton label="Save the values, for NumPy" Icon={FileDigit} onClick={() => save('values')} />
                )}
                <IconButton label="Save the picture" Icon={Download} onClick={() => save('picture')} />
              </>
            }
            overlay={[legend && <LegendCard {...legend} />, explanation && <PixelCue {...explanation} />]}
          >
            <Picture image={image} label={OUTPUTS[output]} />
            {marker}
          </Viewport>
          {playback.controls}
        </>
      }
    >
      <Controls>
        <Segments label="Output" options={OUTPUTS} value={output} onChange={(output) => update({ output })} />
        <SceneSelect stage={stage} />
        <ProjectionSelect stage={stage} />
        <Select label="Method" options={METHOD_LABELS} value={method} onChange={(method) => update({ method })} />
        <Select label="Depth format" options={FORMAT_LABELS} value={format} onChange={(format) => update({ format })} />
        <Select label="Culling" options={CULLING} value={cull} onChange={(cull) => update({ cull })} />
        <Select label="Size" options={SIZES} value={size} onChange={(size) => update({ size })} />
        <Switch label="Show the triangles" value={edges} onChange={(edges) => update({ edges })} />
      </Controls>
      <PixelPanel
        pixel={spot && shot ? pixelOf(shot, spot) : undefined}
        explanation={explanation}
        onPick={pick}
        onClose={stopExplaining}
      />
      {output === 'color' && <LightPanel settings={settings} update={update} />}
      <Panel title="This frame">
        <Figures of={{ Triangles: count(triangles), 'Frame time': time(milliseconds), Threads: count(threads) }} />
        {!crossOriginIsolated && (
          <p class="aside">This page is not cross-origin isolated, so it draws on one thread.</p>
        )}
      </Panel>
    </Page>
  );
}

function LegendCard({ caption, scale }: Legend): VNode {
  return (
    <div class="legend" role="note">
      {caption}
      {scale && (
        <div>
          <span>{scale.from}</span>
          <i style={{ background: `linear-gradient(to right, ${scale.colors.map((color) => `rgb(${color})`)})` }} />
          <span>{scale.to}</span>
        </div>
      )}
    </div>
  );
}
