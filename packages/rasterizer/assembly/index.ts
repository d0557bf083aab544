export * from '../src/layout';
export * from './batch';
export * from './draws';
export * from './placement';
export * from './scratch';
export * from './simd';
export * from './triangles';
export * from './vertices';
