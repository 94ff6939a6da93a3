/** Why an exchange gave no frame. The request may still have reached the device. */
export type LinkFault = 'timeout' | 'offline' | 'garbled';

/**
 * Carries one frame at a time to a bus, and the answer back. A frame is a unit id and a PDU; the link adds and removes
 * its own envelope, and drops whatever does not belong to the present request.
 */
export type Link = Pick<Wire, 'name' | 'isOpen'> & {
  /** Resolves to why it could not be opened, or to undefined. */
  open(timeoutMs: number): Promise<string | undefined>;
  /** Gives something to wait for where the line is not yet clear for a request to this unit. */
  clear?(unit: number): Promise<void> | undefined;
  /** Sends the frame before it returns. */
  exchange(frame: Buffer, timeoutMs: number): Promise<Buffer | LinkFault>;
  /** Ends a connection that may be half-open or out of step. A serial port is neither, and stays open. */
  distrust(): void;
  /** Settles a pending `open` or `exchange`. The link may be opened again. */
  close(): void;
};

/** Hears of the bytes that a link drops. `unit` is the sender, where they are one whole reply. */
export type Discard = (bytes: Buffer, unit?: number) => void;

export type Receiver = { data(chunk: Buffer): void; lost(): void };

/** The bytes under a link: a socket or a serial port. */
export type Wire = {
  /** For messages, such as `10.0.0.5:502` or `/dev/ttyUSB0`. */
  name: string;
  canBeHalfOpen: boolean;
  isOpen(): boolean;
  /** Resolves to why it could not be opened, or to undefined. */
  open(timeoutMs: number, receiver: Receiver): Promise<string | undefined>;
  write(bytes: Buffer): void;
  /** The receiver hears nothing more. */
  close(): void;
};
