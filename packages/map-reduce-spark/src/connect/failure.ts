import { BlockframeError, escapeControls } from '@blockframe/core/kit';
import { status } from '@grpc/grpc-js';
import type { ServiceError } from '@grpc/grpc-js';
import { failureIn } from '../rows.ts';
import type { Address } from './address.ts';
import { STATUS } from './messages.ts';
import { decode } from './protobuf.ts';

const LONGEST_REASON = 2000;

/** The name under which the server keeps an error's whole text; a gRPC status has only its start. */
export function errorIdOf({ metadata }: ServiceError): string | undefined {
  const [bytes] = metadata?.get('grpc-status-details-bin') ?? [];
  try {
    const { details = [] } = decode(STATUS, bytes as Buffer);
    return details.flatMap(({ value }) => value?.metadata ?? []).find(({ key }) => key === 'errorId')?.value;
  } catch {
    // A proxy may send no details, or details of another kind.
    return undefined;
  }
}

/** The error for a failed call. It keeps nothing of gRPC's own, where a server may have repeated the token. */
export function failureOf({ target, token }: Address, code: status, text: string): Error {
  const ours = failureIn(text);
  if (ours) return ours;
  const plain = text.replace(/\n\s+(at |\.\.\. \d).*/g, '').replace(/\s+/g, ' ');
  const hidden = token ? plain.replaceAll(token, '***') : plain;
  const reason = escapeControls(hidden.slice(0, LONGEST_REASON).replace(/[. ]*(Resolution note: ?)?$/, ''));
  switch (code) {
    case status.UNAVAILABLE:
    case status.DEADLINE_EXCEEDED:
    case status.UNIMPLEMENTED:
      return new BlockframeError(
        'SPARK_UNREACHABLE',
        `No Spark Connect server answers at ${target} (${reason}). Check the address, use_ssl and that the server runs.`,
      );
    case status.UNAUTHENTICATED:
    case status.PERMISSION_DENIED:
      return new BlockframeError(
        'SPARK_REFUSED',
        `Spark at ${target} refused the call (${reason}). ${token ? 'Check the token' : 'Give a token'}.`,
      );
    default:
      return new BlockframeError(
        text.startsWith('[PATH_NOT_FOUND]') ? 'FILE_NOT_FOUND' : 'SPARK_FAILED',
        `Spark at ${target} gave up: ${reason}. The cluster's logs have more.`,
      );
  }
}
