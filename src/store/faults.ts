import { messageOf } from '../core/errors.ts';

export function codeOf(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

/** The file's content is wrong. The `Z_` codes are from the checksums of chunks, and the last from those of batches. */
export function isDamage(error: unknown): boolean {
  return /^(SQLITE_(CORRUPT|NOTADB)|Z_(DATA|BUF)_ERROR|Z_NEED_DICT|BAD_CHECKSUM)/.test(codeOf(error));
}

/** Trouble that may pass, after which the same write would work. */
export function isDiskFault(error: unknown): boolean {
  return /^(SQLITE_(FULL|IOERR|READONLY|CANTOPEN|BUSY)|ENOSPC|EDQUOT|EROFS|EIO)/.test(codeOf(error));
}

/** SQLite has one message for all that can go wrong with I/O, and only its code says more. */
export function describeFault(error: unknown): string {
  return codeOf(error).startsWith('SQLITE_IOERR') ? `${messageOf(error)}, ${codeOf(error)}` : messageOf(error);
}
