/** Something that a reader or the optimizer recognised, skipped or could not decide. */
export interface Notice {
  code: string;
  message: string;
  column?: string;
  line?: number;
  /** The option that settles the matter. */
  option?: string;
  /** The input could mean something else. Only these are warned of by default. */
  ambiguous?: boolean;
}

export type NoticeHandler = (notice: Notice) => void;

/** Hands one call's notices to the caller's handler; without one, warns once if any is ambiguous. */
export function deliverNotices(notices: readonly Notice[], onNotice: NoticeHandler | undefined): void {
  if (onNotice) return notices.forEach((notice) => onNotice(notice));
  const doubts = notices.filter((notice) => notice.ambiguous);
  if (doubts.length === 0) return;
  const others = doubts.length > 1 ? ` (and ${doubts.length - 1} more; pass onNotice to see them)` : '';
  console.warn(`blockframe: ${doubts[0].message}${others}`);
}
