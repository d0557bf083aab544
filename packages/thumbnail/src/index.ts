export { ZbError, type ZbErrorCode } from '@zb/geometry';
export { SERVER_LIMITS, type ThumbnailFormat, type ThumbnailOptions } from './options';
export { thumbnail, type Thumbnail } from './thumbnail';
