import { BlockframeError } from '@blockframe/core/kit';

/** Where a Spark Connect server is, and how to speak to it. */
export interface Address {
  /** `HOST:PORT`, the only part that a message may show. */
  readonly target: string;
  readonly isLocal: boolean;
  readonly tls: boolean;
  readonly ca: string | Uint8Array | undefined;
  readonly token: string | undefined;
  readonly user: string;
  readonly headers: Readonly<Record<string, string>>;
}

const FORM = /^sc:\/\/([a-z\d._-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(?:\/?;(.*)|\/)?$/is;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/i;
const HEADER_VALUE = /^[ -~]*$/;

/** It quotes nothing, since any part of a mistyped address may be the token. */
function refuse(problem: string): never {
  throw new BlockframeError('BAD_OPTION', problem);
}

function parameterOf(text: string): [name: string, value: string] {
  const [, name, value] = /^([\w.-]+)=(.*)$/s.exec(text) ?? [];
  try {
    if (name) return [name.toLowerCase(), decodeURIComponent(value)];
  } catch {
    // The message below serves for this too.
  }
  return refuse("Write each parameter of Spark's address as ;name=value, with the value percent-encoded.");
}

export function parseAddress(options: { spark?: unknown; token?: unknown; ca?: unknown }): Address {
  const { spark, ca } = options;
  const [, host, port = '15002', rest = ''] = FORM.exec(typeof spark === 'string' ? spark : '') ?? [];
  if (!host || +port < 1 || +port > 65535) {
    refuse('spark must be the address of a Spark Connect server: sc://HOST:PORT, then perhaps /;use_ssl=true.');
  }
  const parameters = Object.fromEntries(rest.split(';').filter(Boolean).map(parameterOf));
  const { use_ssl: ssl, token: own, user_id: user = 'blockframe', session_id: session, ...headers } = parameters;
  const token = options.token ?? own ?? (process.env.SPARK_CONNECT_AUTHENTICATE_TOKEN || undefined);
  if (token !== undefined && !(typeof token === 'string' && /^[!-~]+$/.test(token))) {
    refuse('The token must be printable ASCII, with no space or line break. Check how it was copied.');
  }
  if (ca !== undefined && typeof ca !== 'string' && !(ca instanceof Uint8Array))
    refuse('ca must be PEM text or bytes.');
  if (ssl !== undefined && !/^(true|false)$/i.test(ssl)) refuse('use_ssl must be true or false.');
  if (session !== undefined) refuse('A job has a Spark session of its own. Leave session_id out.');
  if (Object.entries(headers).some(([name, value]) => name.endsWith('-bin') || !HEADER_VALUE.test(value))) {
    refuse("The other parameters of Spark's address become headers, and must be printable ASCII.");
  }
  const isLocal = LOOPBACK.test(host);
  const needsTls = ca !== undefined || (token !== undefined && !isLocal);
  const tls = ssl === undefined ? needsTls : ssl.toLowerCase() === 'true';
  if (needsTls && !tls) refuse('ca, and a token for another machine, need TLS. Remove use_ssl=false.');
  return { target: `${host}:${port}`, isLocal, tls, ca, token, user, headers };
}
