import type { Delivery, Device, DeviceContext, Permit } from '../../src/core/driver.ts';
import { causeOf, messageOf } from '../../src/core/errors.ts';
import { type Bid, bidSchema, bookSchema, type Period, periodAt, soldMw, totalMw } from '../../src/core/market.ts';
import { excerpt, parseExactly } from '../../src/core/parse.ts';
import { EPSILON } from '../../src/core/point.ts';
import type { Reading } from '../../src/core/sample.ts';
import type { Settings } from './driver.ts';

const MAX_REPLY_BYTES = 2 ** 20;

export function openAccount(settings: Settings, { clock, listener }: DeviceContext): Device {
  const { url, token_file: token, max_mw, timeout } = settings;
  const closing = new AbortController();
  /** The last bid that may have left. The point `bid` shows it once the exchange lists it. */
  let last: { text: string; bid: Bid; isHeld?: boolean } | undefined;

  async function request(path: string, body?: Bid): Promise<{ status: number; text: string }> {
    const response = await fetch(url + path, {
      method: body ? 'POST' : 'GET',
      body: body && JSON.stringify(body),
      headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
      // Nothing goes to an address that the site file does not name.
      redirect: 'manual',
      signal: AbortSignal.any([closing.signal, AbortSignal.timeout(timeout)]),
    });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) throw new Error('its reply is over the limit of 1 MiB');
      chunks.push(chunk);
    }
    return { status: response.status, text: Buffer.concat(chunks).toString() };
  }

  /** The periods that have not ended, or why they are not known. */
  async function read(readBack?: true): Promise<Period[] | string> {
    const at = clock.now();
    let fault: 'offline' | 'refused' | 'garbled' = 'offline';
    try {
      const { status, text } = await request('/periods');
      closing.signal.throwIfAborted();
      fault = status === 200 ? 'garbled' : 'refused';
      if (status !== 200) throw new Error(`it answers ${status} ${excerpt(text, 200)}`);
      const book = parseExactly(bookSchema.loose(), JSON.parse(text), 'its reply breaks the protocol: ');
      const periods = book.periods.filter(({ end }) => Date.parse(end) > at.wall);
      if (last && holds(periods, last.bid)) last.isHeld = true;
      const now = periodAt(periods, at.wall);
      const sold = now ? soldMw(now) : 0;
      const values = { bid: last?.isHeld ? last.text : '', periods: JSON.stringify({ periods }) };
      const reading: Reading =
        sold === undefined ? { at, values, bad: { sold: 'no_data' } } : { at, values: { ...values, sold } };
      listener.up();
      listener.reading({ ...reading, readBack });
      return periods;
    } catch (error) {
      const why = `no periods from ${url}: ${causeOf(error)}`;
      if (closing.signal.aborted) return why;
      listener.down(why);
      listener.reading({ at, values: {}, bad: { bid: fault, periods: fault, sold: fault }, readBack });
      return why;
    }
  }

  function obstacleTo({ periods: asked }: Bid, periods: Period[]): string | undefined {
    for (const { start, offers, bids } of asked) {
      const period = periods.find((own) => own.start === start);
      const mw = Math.max(totalMw(offers), totalMw(bids));
      if (mw > max_mw + EPSILON) return `${mw} MW is over the device's "max_mw" of ${max_mw}`;
      if (!period || Date.parse(period.closes) <= clock.now().wall) return `no period from ${start} is open`;
      if (period.has_bid) return `the period from ${start} has a bid already`;
    }
    return undefined;
  }

  async function write({ value, objection }: Permit): Promise<Delivery> {
    let bid: Bid;
    try {
      bid = parseExactly(bidSchema, JSON.parse(String(value)), '');
    } catch (error) {
      return { outcome: 'not_sent', detail: `it is no bid: ${messageOf(error)}` };
    }
    const before = await read(true);
    const detail = typeof before === 'string' ? before : (obstacleTo(bid, before) ?? objection());
    if (detail !== undefined) return { outcome: 'not_sent', detail };

    last = { text: String(value), bid };
    const { status, text } = await request('/bids', bid).catch((error) => ({ status: 0, text: causeOf(error) }));
    const answer = status === 0 ? text : `the exchange answers ${status} ${excerpt(text, 200)}`;
    if (status >= 400 && status < 500) {
      last = undefined;
      return { outcome: 'failed', detail: answer };
    }
    const after = await read(true);
    if (typeof after !== 'string' && holds(after, bid)) return { outcome: 'confirmed' };
    return { outcome: 'unknown', detail: `${answer}, and the bid is not seen among its periods` };
  }

  return {
    polls: [{ everyMs: settings.every, run: async () => void (await read()) }],
    writer: { write },
    close: async () => closing.abort(),
  };
}

function holds(periods: Period[], bid: Bid): boolean {
  return bid.periods.every(({ start }) => periods.some((own) => own.start === start && own.has_bid));
}
