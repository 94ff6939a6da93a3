/** Why an exchange gave no frame. The request may still have reached the device. */
export type LinkFault = 'timeout' | 'offline' | 'garbled';

/**
 * Carries one frame at a time to a bus, and the answer back. A frame is a unit id and a PDU; the link adds and removes
 * its own envelope, and sees to it that the answer to one request is never taken for that of another.
 */
export type Link = {
  /** For messages, such as `10.0.0.5:502`. */
  name: string;
  isOpen(): boolean;
  /** Resolves to why it could not be opened, or to undefined. */
  open(timeoutMs: number): Promise<string | undefined>;
  /** Sends the frame before it returns. */
  exchange(frame: Buffer, timeoutMs: number): Promise<Buffer | LinkFault>;
  /** Settles a pending `open` or `exchange`. The link may be opened again. */
  close(): void;
};
