import { JobStatus } from '../../jobs/status';
import { useSavingJob } from '../../jobs/use-saving';
import { openedModel, OWN_MODEL } from '../../models/model';
import { flipFacing } from '../../stage/cut';
import { ProjectionSelect, SceneSelect } from '../../stage/scene-controls';
import { useRoom } from '../../stage/use-room';
import { Viewport } from '../../stage/viewport';
import { Select, Slider, Switch } from '../../ui/controls';
import { percent } from '../../ui/words';
import type { EdgesInput, EdgesResult } from './edges.worker';
import EdgesWorker from './edges.worker?worker';
import { SECTIONS, SHEETS, type MethodParts, type MethodProps } from './settings';
import { PaperSheet, Sheet } from './sheet';

export function useEdges({ settings, update, stage }: MethodProps): MethodParts {
  const { method, scene, crease, hidden, hatch, section, cut, flip, sheet, paper, dashes } = settings;
  const name = (scene === OWN_MODEL && openedModel.value?.name.replace(/\.[^.]*$/, '')) || scene;
  const job = useSavingJob<EdgesInput, EdgesResult>(
    EdgesWorker,
    method === 'edges'
      ? stage.input && {
          ...stage.input,
          crease,
          hidden,
          hatch,
          section,
          cut,
          flip,
          sheet,
          paper,
          name,
          cutDashes: dashes,
        }
      : undefined,
  );
  const { pose, plot, sheet: svg } = job.result ?? {};
  const room = useRoom(stage.setRoom);

  return {
    title: 'Lines for a pen',
    hint: 'Turn the scene, show its hidden lines, cut it open or shade it with strokes. Then drop in a part of your own, lay it out on a sheet, and save it for a plotter or for CAD.',
    figure:
      sheet === 'none' ? (
        <Viewport stage={stage} job={job}>
          {plot && !svg && (
            <Sheet size={plot} visible={plot.visible.data} hidden={plot.hidden?.data} hatching={plot.hatching.data} />
          )}
        </Viewport>
      ) : (
        <div class="viewport" ref={room} aria-busy={job.status === 'working'}>
          {svg && <PaperSheet svg={svg} />}
          <JobStatus job={job} />
        </div>
      ),
    controls: (
      <>
        <SceneSelect stage={stage} />
        {sheet === 'none' && <ProjectionSelect stage={stage} />}
        <Select label="Layout" options={SHEETS} value={sheet} onChange={(sheet) => update({ sheet })} />
        <Select
          label="Section across"
          options={SECTIONS}
          value={section}
          onChange={(section) => update({ section, flip: section !== 'none' && flipFacing(pose, section) })}
        />
        {section !== 'none' && (
          <>
            <Slider
              label="Position"
              min={0}
              max={1}
              step={0.005}
              value={cut}
              text={percent(cut)}
              onChange={(cut) => update({ cut })}
            />
            <Switch label="Keep the other side" value={flip} onChange={(flip) => update({ flip })} />
          </>
        )}
        <Slider
          label="Crease angle"
          min={0}
          max={180}
          step={1}
          value={crease}
          text={`${crease}°`}
          onChange={(crease) => update({ crease })}
        />
        <Switch label="Tone, as hatching" value={hatch} onChange={(hatch) => update({ hatch })} />
      </>
    ),
    plot,
    save: job.save,
  };
}
