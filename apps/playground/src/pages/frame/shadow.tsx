import { useMemo } from 'preact/hooks';
import { useJob } from '../../jobs/use-job';
import { Viewport } from '../../stage/viewport';
import { Select, Slider, Switch } from '../../ui/controls';
import { Panel } from '../../ui/page';
import { Picture } from '../../ui/picture';
import { digits } from '../../ui/words';
import { AZIMUTH, BIAS, ELEVATION, MAP_SIZES, type Topic, type TopicProps } from './settings';
import type { ShadowInput, ShadowResult } from './shadow.worker';
import ShadowWorker from './shadow.worker?worker';

export function useShadow({ settings, update, stage }: TopicProps): Topic {
  const { topic, azimuth, elevation, size, bias, filter } = settings;
  const input = topic === 'shadow' ? stage.input : undefined;
  const shot = useMemo(() => input && { ...input.shot, azimuth, elevation }, [input?.shot, azimuth, elevation]);
  const job = useJob<ShadowInput, ShadowResult>(
    ShadowWorker,
    input && shot && { ...input, shot, size: Number(size), bias, filter },
  );
  const { image, map } = job.result ?? {};

  return {
    title: 'A shadow is what the light cannot see',
    hint: 'Each point is tested against the Z-buffer from the light. With too little bias, a surface shadows itself: acne. With too much, shadows come loose from their feet. A larger map shrinks both.',
    figure: (
      <Viewport stage={stage} job={job}>
        <Picture image={image} label="The scene, lit by one light" />
      </Viewport>
    ),
    controls: (
      <>
        <Select label="Size of the map" options={MAP_SIZES} value={size} onChange={(size) => update({ size })} />
        <Slider
          label="Bias"
          {...BIAS}
          step={0.1}
          value={bias}
          text={`${digits(bias)} texels`}
          onChange={(bias) => update({ bias })}
        />
        <Switch label="Filter it, as View does" value={filter} onChange={(filter) => update({ filter })} />
        <Slider
          label="Light, around"
          {...AZIMUTH}
          step={1}
          value={azimuth}
          text={`${digits(azimuth)}°`}
          onChange={(azimuth) => update({ azimuth })}
        />
        <Slider
          label="Light, above the horizon"
          {...ELEVATION}
          step={1}
          value={elevation}
          text={`${elevation}°`}
          onChange={(elevation) => update({ elevation })}
        />
      </>
    ),
    panel: (
      <Panel title="The Z-buffer from the light">
        <div class="pass-picture shadow-map">
          <Picture image={map} label="The shadow map" />
        </div>
      </Panel>
    ),
  };
}
