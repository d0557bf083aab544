// Node's modules are asked for at run time, so that a bundler for the browser never sees them.

interface NodeWorker {
  postMessage(message: unknown): void;
  on(event: 'message' | 'error' | 'exit', listener: (detail: unknown) => void): void;
  ref(): void;
  unref(): void;
  terminate(): unknown;
}

interface NodeProcess {
  getBuiltinModule(name: 'node:timers'): { setImmediate(callback: () => void): void };
  getBuiltinModule(name: 'node:os'): { availableParallelism(): number };
  getBuiltinModule(name: 'node:worker_threads'): { Worker: new (source: string, options: object) => NodeWorker };
}

export interface Thread {
  post(message: unknown): void;
  /** Whether this thread keeps a Node process running. */
  keepAlive(wanted: boolean): void;
  terminate(): void;
}

export interface ThreadEvents {
  reply(): void;
  fail(cause: unknown): void;
}

function nodeProcess(): NodeProcess | undefined {
  const host = (globalThis as { process?: Partial<NodeProcess> }).process;
  return host?.getBuiltinModule ? (host as NodeProcess) : undefined;
}

/** Browsers share memory only on cross-origin isolated pages. */
export function canUseThreads(): boolean {
  return nodeProcess() !== undefined || globalThis.crossOriginIsolated === true;
}

export function processorCount(): number {
  return nodeProcess()?.getBuiltinModule('node:os').availableParallelism() ?? navigator.hardwareConcurrency;
}

/** Lets the event loop turn. A timer would cost a millisecond, and in a hidden tab a second. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const host = nodeProcess();
    if (host) return host.getBuiltinModule('node:timers').setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/** `handler` is the source of a function that the thread calls with each message, replying when it has returned. */
export function startThread(handler: string, events: ThreadEvents): Thread {
  const host = nodeProcess();
  return host ? startNodeThread(host, handler, events) : startWebThread(handler, events);
}

function startNodeThread(host: NodeProcess, handler: string, events: ThreadEvents): Thread {
  const source = `const handle = ${handler};
    const port = process.getBuiltinModule('node:worker_threads').parentPort;
    port.on('message', (message) => port.postMessage(handle(message)));`;
  const worker = new (host.getBuiltinModule('node:worker_threads').Worker)(source, { eval: true, execArgv: [] });
  worker.on('message', events.reply);
  worker.on('error', events.fail);
  worker.on('exit', (status) => events.fail(`it exited with status ${String(status)}`));
  return {
    post: (message) => worker.postMessage(message),
    keepAlive: (wanted) => (wanted ? worker.ref() : worker.unref()),
    terminate: () => void worker.terminate(),
  };
}

function startWebThread(handler: string, events: ThreadEvents): Thread {
  const source = `const handle = ${handler};
    onmessage = ({ data }) => postMessage(handle(data));
    onmessageerror = () => { throw new Error('a message could not be read'); };`;
  const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  const worker = new Worker(url);
  worker.onmessage = events.reply;
  worker.onerror = (event) => events.fail(event.message ?? 'it could not start; the page must allow worker-src blob:');
  return {
    post: (message) => worker.postMessage(message),
    keepAlive: () => undefined,
    terminate() {
      worker.terminate();
      URL.revokeObjectURL(url);
    },
  };
}
