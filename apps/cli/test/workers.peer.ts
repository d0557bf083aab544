import { once } from 'node:events';
import { createServer } from 'node:tls';
import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { hangingModel } from './hanging';
import { project, tetrahedron, until } from './project';
import { freePort, startRedis } from './redis';

function client(url) {
  const redis = new Redis(url);
  onTestFinished(() => redis.disconnect());
  return redis;
}

test('rediss:// names the server', async () => {
  const names = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error('This server has no certificate.'));
    },
  }).listen(0, 'localhost');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  expect((await project().zb(`worker --queue rediss://localhost:${server.address().port}`)).status).toBe(1);
  expect(names).toEqual(['localhost']);
});

test('a batch runs through a cluster, from a node that holds none of its keys', async () => {
  const nodes = [];
  while (nodes.length < 2) {
    const bus = await freePort();
    const { url, port } = await startRedis('--cluster-enabled', 'yes', '--cluster-port', String(bus));
    nodes.push({ url, port, bus, redis: client(url) });
  }
  const [door, holder] = nodes;
  await door.redis.cluster('ADDSLOTS', 0);
  await holder.redis.cluster('ADDSLOTSRANGE', 1, 16383);
  await door.redis.call('CLUSTER', 'MEET', '127.0.0.1', holder.port, holder.bus);
  for (const { redis } of nodes) await until(async () => (await redis.cluster('INFO')).includes('cluster_state:ok'));

  const { zb, start, list } = project({ 'in/a.obj': tetrahedron(1), 'in/b.obj': tetrahedron(2) });
  const worker = start(`worker --queue ${door.url} --threads 1`);
  expect((await zb(`batch in --out out --size 8x8 --queue ${door.url}`)).status).toBe(0);
  expect(list('out')).toEqual(['a.obj.png', 'b.obj.png', 'zb-batch.jsonl']);
  expect(await worker.kill('SIGINT')).toMatchObject({ status: 0, stderr: expect.not.stringContaining('warning') });
});

test('a worker stops drawing a model whose lock it has lost', async () => {
  const { url } = await startRedis();
  const { start, path } = project();
  const slow = hangingModel(path('slow.obj'));
  const worker = start(`worker --queue ${url} --threads 1 --lock-time 2`);
  const batch = start(`batch slow.obj --out out --size 8x8 --queue ${url}`);
  await slow.isBeingRead();
  slow.replace(tetrahedron(1));
  const redis = client(url);
  await redis.del(await redis.keys('bull:zb:*:lock'));
  // Its only child is still waiting on the pipe, so the model can be drawn again only if that child is ended.
  expect((await batch.ended).status).toBe(0);
  expect((await worker.kill('SIGINT')).stderr.match(/^zb: .*/gm)).toEqual([expect.stringContaining('lock has lapsed')]);
});

test('a worker that is stopped hands its model back, and does not wait for it', async () => {
  const { url } = await startRedis();
  const { start, path } = project();
  const slow = hangingModel(path('slow.obj'));
  const worker = start(`worker --queue ${url} --threads 1 --lock-time 600`);
  start(`batch slow.obj --out out --size 8x8 --queue ${url}`);
  await slow.isBeingRead();
  expect((await worker.kill('SIGTERM')).status).toBe(0);
  await slow.isAbandoned();
  expect(await client(url).llen('bull:zb:wait')).toBe(1);
});
