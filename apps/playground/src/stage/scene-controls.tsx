import type { VNode } from 'preact';
import { openedModel, OWN_MODEL } from '../models/model';
import { Select } from '../ui/controls';
import { LENSES, type Lens } from './shot';
import { SCENES, staging, type Stage } from './use-stage';

interface SceneSelectProps {
  readonly stage: Stage;
  /** Which of the built-in scenes to offer. Default: all. */
  readonly offers?: (name: string) => boolean;
  readonly onChange?: () => void;
}

const UP_LABELS = { auto: 'As the file says', x: '+X', y: '+Y', z: '+Z', '-x': '−X', '-y': '−Y', '-z': '−Z' };

/** With the up axis, for the user's own model. */
export function SceneSelect({ stage: { settings, update }, offers = () => true, onChange }: SceneSelectProps): VNode {
  const model = openedModel.value;
  const names = SCENES.map(({ name }) => name).filter((name) => offers(name) || name === settings.scene);
  const builtIn = Object.fromEntries(names.map((name) => [name, name[0].toUpperCase() + name.slice(1)]));
  return (
    <>
      <Select
        label="Scene"
        options={{ ...(model && { [OWN_MODEL]: model.name }), ...builtIn } as Record<string, string>}
        value={settings.scene}
        title={SCENES.find(({ name }) => name === settings.scene)?.description}
        onChange={(scene) => {
          update(staging(scene));
          onChange?.();
        }}
      />
      {settings.scene === OWN_MODEL && (
        <Select
          label="Up axis"
          options={UP_LABELS}
          value={settings.up}
          onChange={(up) => update({ up, camera: null })}
        />
      )}
    </>
  );
}

const LENS_LABELS = Object.fromEntries(Object.entries(LENSES).map(([name, { label }]) => [name, label]));

export function ProjectionSelect({ stage: { settings, update } }: { stage: Stage }): VNode {
  const keepsCamera = (lens: Lens): boolean => lens === 'perspective' || lens === 'orthographic';
  return (
    <Select
      label="Projection"
      options={LENS_LABELS as Record<Lens, string>}
      value={settings.projection}
      onChange={(projection) => update({ projection, camera: keepsCamera(projection) ? settings.camera : null })}
    />
  );
}
