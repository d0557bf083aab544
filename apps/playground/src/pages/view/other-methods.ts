// The site opens without these.
export { createMethod } from '@zb/hsr-compare';
