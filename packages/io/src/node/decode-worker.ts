import { parentPort, workerData } from 'node:worker_threads';
import { drain, type DecodeQueue } from './decode-queue';

void drain(workerData as DecodeQueue, (result) =>
  parentPort?.postMessage(result, result.image ? [result.image.data.buffer as ArrayBuffer] : []),
);
