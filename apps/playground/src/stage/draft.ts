/** One sample, and no light that takes a pass of its own: the picture shows a method's answer and nothing else. */
export const PLAIN = { samples: 1, occlusion: false, shadows: false } as const;

/** For a camera in motion. */
export const DRAFT = { ...PLAIN, coarse: true } as const;
