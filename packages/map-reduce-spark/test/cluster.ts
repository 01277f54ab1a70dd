// A standalone Spark cluster on 127.0.0.1: a master, two workers with one core each, and a Connect server.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, openSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const HOST = '127.0.0.1';
const JVM_FLAGS = [
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-XX:-UsePerfData',
  '-XX:+UnlockDiagnosticVMOptions',
  '-XX:-BytecodeVerificationRemote',
  '-Djava.net.preferIPv4Stack=true',
];
const OPENED = [
  'java.lang',
  'java.lang.invoke',
  'java.io',
  'java.net',
  'java.nio',
  'java.util',
  'sun.nio.ch',
  'sun.util.calendar',
];
const SETTINGS = {
  'spark.master.rest.enabled': false,
  'spark.master.ui.port': 0,
  'spark.worker.ui.port': 0,
  'spark.ui.enabled': false,
  'spark.driver.host': HOST,
  'spark.driver.bindAddress': HOST,
  'spark.connect.grpc.binding.address': HOST,
  'spark.executor.memory': '600m',

  'spark.sql.catalogImplementation': 'in-memory',
  // Otherwise a dead worker's shuffle files are still read from the one disk, and its death costs nothing.
  'spark.shuffle.readHostLocalDisk': false,
  'spark.shuffle.io.maxRetries': 0,
  'spark.locality.wait': 0,
  // A busy machine must not look like a dead one.
  'spark.network.timeout': '600s',
  'spark.worker.timeout': 600,
  'spark.executor.heartbeatInterval': '60s',
};

/**
 * Runs a command until it ends or the shell's input does. That input is a pipe from this process, so no JVM
 * outlives it, however it ends. A worker stops its executors as it goes.
 */
const TETHER = 'exec 3<&0; "$@" & job=$!; { read -r _ <&3; kill $job; } & wait $job; kill $!';

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function until(what: string, done: () => unknown, seconds = 400) {
  for (let turn = 0; !(await done()); turn++) {
    if (turn > seconds * 10) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(100);
  }
}

/** `prefix` is a conda environment with pyspark and a JDK. `optimizing` gives the executors the usual JIT. */
export async function startCluster(prefix: string, { optimizing = false } = {}) {
  const python = readdirSync(join(prefix, 'lib')).find((name) => /^python3\.\d\d$/.test(name))!;
  const home = join(prefix, 'lib', python, 'site-packages/pyspark');
  const javaHome = join(prefix, 'lib/jvm');
  const folder = mkdtempSync(join(tmpdir(), 'spark-cluster-'));
  const running = new Set<ChildProcess>();
  const logOf = (name: string) => readFileSync(join(folder, `${name}.log`), 'utf8');

  async function start(name: string, heap: string, main: string, args: string[], ready: string, settings = {}) {
    const cwd = join(folder, name);
    mkdirSync(cwd);
    const log = openSync(join(folder, `${name}.log`), 'w');
    const java = [
      join(javaHome, 'bin/java'),
      ...JVM_FLAGS,
      ...OPENED.map((opened) => `--add-opens=java.base/${opened}=ALL-UNNAMED`),
      ...Object.entries({ ...SETTINGS, ...settings, 'java.io.tmpdir': cwd }).map(([key, value]) => `-D${key}=${value}`),
      ...[`-Xmx${heap}`, '-cp', join(home, 'jars/*'), main, ...args],
    ];
    const env = {
      PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
      LANG: 'C.UTF-8',
      JAVA_HOME: javaHome,
      SPARK_HOME: home,
      SPARK_SCALA_VERSION: '2.13',
      SPARK_LOCAL_IP: HOST,
      SPARK_LOCAL_HOSTNAME: HOST,
      SPARK_LOCAL_DIRS: cwd,
    };
    const child = spawn('sh', ['-c', TETHER, name, ...java], { cwd, env, stdio: ['pipe', log, log] });
    running.add(child.on('exit', () => running.delete(child)));
    await until(name, () => {
      if (!running.has(child)) throw new Error(`The ${name} ended:\n${logOf(name).slice(-4000)}`);
      return logOf(name).includes(ready);
    });
  }

  async function stop() {
    await Promise.all([...running].map((child) => (child.stdin!.end(), once(child, 'exit'))));
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }

  const [masterPort, port] = [await freePort(), await freePort()];
  const master = `spark://${HOST}:${masterPort}`;
  const token = randomUUID();
  let workers = 0;
  function addWorker() {
    const args = ['--host', HOST, '--cores', '1', '--memory', '600m', '--work-dir', 'work', master];
    return start(
      `worker-${++workers}`,
      '128m',
      'org.apache.spark.deploy.worker.Worker',
      args,
      'Successfully registered',
    );
  }
  try {
    const args = ['--host', HOST, '--port', `${masterPort}`];
    await start('master', '128m', 'org.apache.spark.deploy.master.Master', args, 'New state: ALIVE');
    const server = 'org.apache.spark.sql.connect.service.SparkConnectServer';
    const settings = {
      'spark.master': master,
      'spark.app.name': 'tests',
      'spark.executor.extraJavaOptions': JVM_FLAGS.filter((flag) => !(optimizing && flag.includes('Tiered'))).join(' '),
      'spark.connect.grpc.binding.port': port,
      'spark.connect.authenticate.token': token,
    };
    await Promise.all([
      addWorker(),
      addWorker(),
      start('server', '768m', server, [], 'Spark Connect server started', settings),
    ]);
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: `sc://${HOST}:${port}/;token=${token}`, port, token, folder, logOf, addWorker, stop };
}
