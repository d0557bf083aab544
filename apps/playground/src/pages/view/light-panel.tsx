import type { VNode } from 'preact';
import type { Settings } from '../../link/fields';
import type { Update } from '../../link/use-settings';
import { openedEnvironment, OWN_MODEL } from '../../models/model';
import { Select, Slider, Switch } from '../../ui/controls';
import { Controls } from '../../ui/page';
import { digits } from '../../ui/words';
import { EXPOSURE, type FIELDS } from './settings';

type ViewSettings = Settings<typeof FIELDS>;

export function LightPanel({ settings, update }: { settings: ViewSettings; update: Update<ViewSettings> }): VNode {
  const { environment, rotation, exposure, shadows, ground } = settings;
  const own = openedEnvironment.value;
  const environments = { studio: 'Studio', none: 'None', [OWN_MODEL]: own?.name ?? 'A map of your own' };
  return (
    <Controls label="Light">
      <div class="wide">
        <Select
          label="Environment"
          options={environments}
          value={environment}
          onChange={(environment) => update({ environment })}
        />
      </div>
      {environment === OWN_MODEL && !own && (
        <p class="aside wide">
          Drop in or open an equirectangular .hdr or .exr. Until then, the studio lights the scene.
        </p>
      )}
      <Slider
        label="Turn the light"
        min={0}
        max={360}
        step={5}
        value={rotation}
        text={`${rotation}°`}
        onChange={(rotation) => update({ rotation })}
      />
      <Slider
        label="Exposure"
        {...EXPOSURE}
        step={0.25}
        value={exposure}
        text={`${digits(exposure)} stops`}
        onChange={(exposure) => update({ exposure })}
      />
      <Switch label="Shadows" value={shadows} onChange={(shadows) => update({ shadows })} />
      <Switch label="Ground, to catch them" value={ground} onChange={(ground) => update({ ground })} />
    </Controls>
  );
}
