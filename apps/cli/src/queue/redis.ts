import { isIP } from 'node:net';
import { Cluster, Redis } from '@zb/vendor/node-queue';
import { UsageError } from '../terminal';

export const QUEUE_NAME = 'zb';

/** A cluster keeps together the keys that have the same text in braces, as BullMQ's scripts need. */
const ONE_SLOT = '{bull}';

const CONNECT_MS = 5000;
const RECONNECT_MS = 1000;

export interface Connection {
  readonly redis: Redis | Cluster;
  /** Of BullMQ's keys. */
  readonly prefix: string;
  /** The address without its user and password, for messages. */
  readonly name: string;
}

/** Fails soon if Redis cannot be reached now. A connection that is lost later is made again, for as long as it takes. */
export async function connect(address: string): Promise<Connection> {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // A / or # in a password would put part of it where the host is looked for.
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || !/^\/?\d*$/.test(url.pathname) || url.hash) {
    throw new UsageError('--queue: give redis://[USER:PASSWORD@]HOST[:PORT][/DB], with the password percent-encoded.');
  }
  const name = `${url.protocol}//${url.host}${url.pathname}`;
  if (!url.password) url.password = encodeURIComponent(process.env.ZB_REDIS_PASSWORD ?? '');

  // Hosted servers choose a certificate, and even a database, by the name. An address must not be sent as one.
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const tls = url.protocol === 'rediss:' ? { servername: isIP(host) ? undefined : host } : undefined;
  // As BullMQ asks: commands wait for the connection to return, and do not fail.
  const options = { tls, maxRetriesPerRequest: null };

  const redis = new Redis(url.href, { ...options, retryStrategy: () => RECONNECT_MS });
  const kind = await whenReady(redis, name, () => kindOf(redis));
  if (kind !== 'cluster') return { redis, name, prefix: kind === 'single' ? 'bull' : ONE_SLOT };
  redis.disconnect();
  const { port, username, password } = redis.options;
  const cluster = new Cluster([{ host, port }], {
    redisOptions: { ...options, username, password },
    clusterRetryStrategy: () => RECONNECT_MS,
    // Certificates are for names, so they are not turned into addresses.
    dnsLookup: (hostname, done) => done(null, hostname),
  });
  return whenReady(cluster, name, async () => ({ redis: cluster, name, prefix: ONE_SLOT }));
}

/** A proxy hides a cluster's nodes, but still refuses a command whose keys lie in two slots. */
async function kindOf(redis: Redis): Promise<'single' | 'cluster' | 'proxy'> {
  if ((await redis.info()).includes('cluster_enabled:1')) return 'cluster';
  return redis.exists('bull:zb:wait', 'bull:zb:active', 'bull:zb:meta').then(
    () => 'single',
    (error: Error) => (error.message.includes('CROSSSLOT') ? 'proxy' : Promise.reject(error)),
  );
}

async function whenReady<Result>(redis: Redis | Cluster, name: string, ask: () => Promise<Result>): Promise<Result> {
  try {
    return await new Promise<Result>((resolve, reject) => {
      redis.once('ready', () => ask().then(resolve, reject));
      redis.on('error', reject);
      setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)), CONNECT_MS).unref();
    });
  } catch (cause) {
    redis.disconnect();
    const { message, code } = cause as NodeJS.ErrnoException;
    const problem = (message || code || 'it failed').replace(/\.$/, '');
    throw new Error(`Cannot reach Redis at ${name}: ${problem}. Check that it runs, and --queue.`, { cause });
  }
}

/** Calls `lost` once for each time that the connection goes, and `back` when it returns. */
export function watchConnection({ redis }: Connection, lost: () => void, back: () => void): void {
  let isUp = true;
  redis.on('reconnecting', () => {
    if (isUp) lost();
    isUp = false;
  });
  redis.on('ready', () => {
    isUp = true;
    back();
  });
}
