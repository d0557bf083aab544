import type { PassName } from '@zb/render';

/** Each pass of the renderer: its title, and what it does. */
export const PASSES: Readonly<Record<PassName, readonly [title: string, text: string]>> = {
  prepare: [
    'Prepare',
    'The scene goes into the device’s memory, with its normals. A renderer does this once, for all its frames.',
  ],
  environment: [
    'Environment',
    'The light from all around is blurred for each roughness, and its brightest parts become lights. A device does this once.',
  ],
  shadows: ['Shadow map', 'The Z-buffer runs from the light. Whatever lies behind what the light sees is in shadow.'],
  sky: ['Sky', 'Small Z-buffers, from all around, tell how much of the sky reaches each place.'],
  bounce: ['Bounce', 'What those buffers see is lit, so that it can light its neighbours in turn.'],
  samples: ['Samples', 'The Z-buffer finds the nearest face at four places in each pixel. Nothing is shaded yet.'],
  probes: ['Probes', 'The sky and the bounce are gathered on a coarse lattice of pixels, for the others to share.'],
  backdrop: ['Backdrop', 'What lies behind glass is drawn first, so that it can be bent and blurred.'],
  shading: [
    'Shading',
    'Each face that a sample saw is lit. The samples are blended, and the light is mapped to the screen’s range.',
  ],
  visibility: ['Visibility', 'The Z-buffer finds the nearest face at the centre of each pixel, for the maps.'],
  maps: ['Maps', 'Depth, normals and ids are read from that one face.'],
};
