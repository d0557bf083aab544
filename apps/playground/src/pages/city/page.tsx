import { Pause, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { choice, flag, number } from '../../link/fields';
import { useSettings } from '../../link/use-settings';
import type { Size } from '../../stage/shot';
import { Surface } from '../../stage/surface';
import { useRoom } from '../../stage/use-room';
import { IconButton, keysOf, Segments, Slider, Switch } from '../../ui/controls';
import { Controls, Figures, Page } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { useLap } from '../../ui/use-lap';
import { count, time } from '../../ui/words';
import './city.css';
import { CityMap } from './map';
import { LAP_METRES } from './route';
import { useWalk } from './use-walk';

const SIZES = { '900': '900 buildings', '2500': '2,500', '10000': '10,000' };
const ALTITUDE = { min: 2, max: 120 };
const LAP_SECONDS = 70;
const KEYS = 'Left and right arrows turn, up and down walk, and 0 resets.';

// For a drag of the picture's height.
const TURN_DEGREES = 120;
const STRIDE_METRES = 48;

const FIELDS = {
  buildings: choice(keysOf(SIZES), '2500'),
  culling: flag(true),
  buffer: flag(false),
  exact: flag(false),
  lap: number(0, 1, 0),
  look: number(-180, 180, 0),
  altitude: number(ALTITUDE.min, ALTITUDE.max, ALTITUDE.min),
};

const wrap = (value: number, period: number): number => value - period * Math.floor(value / period);

export default function CityPage(): VNode {
  const [settings, update] = useSettings(FIELDS);
  const { buildings, culling, buffer, exact, look, altitude } = settings;
  const { lap, isMoving, pauseAt, toggle } = useLap(LAP_SECONDS, settings.lap, update);
  const [size, setSize] = useState<Size>();
  const room = useRoom(setSize);
  const standpoint = useMemo(
    () => (size?.width && size.height ? { ...size, lap, look, altitude, isExact: exact } : undefined),
    [size, lap, look, altitude, exact],
  );
  const { canvas, shown, problem, isBusy } = useWalk(Number(buildings), standpoint, culling);
  const frame = shown?.frame;
  const depth = useMemo(() => (buffer && shown?.isCulling ? shown.walk.depthImage() : undefined), [buffer, shown]);

  const move = ([right, down]: readonly [number, number]): void => {
    update(({ look }) => ({ look: Number((wrap(look + TURN_DEGREES * right + 180, 360) - 180).toFixed(1)) }));
    if (Math.abs(down) > Math.abs(right)) pauseAt(wrap(lap - (down * STRIDE_METRES) / LAP_METRES, 1));
  };
  return (
    <Page
      title="Skip what nobody sees"
      hint="A small Z-buffer on the CPU tells three.js which buildings are hidden. Turn culling off and watch the draw calls leap, then rise above the roofs, where less is hidden."
      figure={
        <div class="viewport city" ref={room} aria-busy={isBusy}>
          <div class="frame" hidden={Boolean(problem)}>
            <Surface
              keys={KEYS}
              move={({ turn }) => turn && move(turn)}
              reset={() => update({ look: 0, altitude: ALTITUDE.min })}
            >
              <canvas key={buildings} ref={canvas} class="picture" role="img" aria-label="The city" />
            </Surface>
            {depth && size && (
              <figure class="legend buffer">
                <div style={{ aspectRatio: size.width / size.height }}>
                  <Picture image={depth} label="The culler’s depth buffer" />
                </div>
                <figcaption>{count(frame?.occluders)} occluders</figcaption>
              </figure>
            )}
            <div class="tools">
              <IconButton label={isMoving ? 'Pause' : 'Walk'} Icon={isMoving ? Pause : Play} onClick={toggle} />
            </div>
          </div>
          {problem && <p role="alert">{problem}</p>}
        </div>
      }
    >
      <Controls>
        <Segments label="Buildings" options={SIZES} value={buildings} onChange={(buildings) => update({ buildings })} />
        <div class="wide">
          <Switch label="Culling" value={culling} onChange={(culling) => update({ culling })} />
        </div>
        <Switch label="Show its buffer" value={buffer} onChange={(buffer) => update({ buffer })} />
        <Switch label="Full-size buffer" value={exact} onChange={(exact) => update({ exact })} />
        <Slider
          label="Along the walk"
          min={0}
          max={1}
          step={0.005}
          value={lap}
          text={`${Math.round(lap * LAP_METRES)} m`}
          onChange={pauseAt}
        />
        <Slider
          label="Eye height"
          {...ALTITUDE}
          step={1}
          value={altitude}
          text={`${altitude} m`}
          onChange={(altitude) => update({ altitude })}
        />
        <div class="wide">
          <Figures
            of={{
              'Draw calls': count(frame?.drawCalls),
              'Frame time': time(frame?.milliseconds),
              'Of it, culling': time(shown?.isCulling ? frame?.cullingMilliseconds : undefined),
            }}
          />
        </div>
      </Controls>
      {shown && <CityMap walk={shown.walk} frame={shown.frame} />}
    </Page>
  );
}
