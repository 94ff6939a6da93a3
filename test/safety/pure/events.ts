import { step } from '../../../src/safety/leases.ts';
import { flight, lease, limitOf, NOW, stateWith } from './situation.ts';

export const play = (limit, state, ...events) =>
  events.reduce((last, event) => step(limitOf(limit), last.state, event), { state: stateWith(state) });
export const after = (...story) => play(...story).state;

export const request = (writer, value, more) =>
  flight(value, { spender: writer, lease: lease(writer, value), ...more });
export const payment = (value) => flight(value, { paying: true });
export const sending = (write, before) => ({ type: 'sending', flight: write, before });
export const settled = (outcome, detail) => ({ type: 'settled', outcome, detail, now: NOW });
export const observed = (value, later = 1) => ({ type: 'observed', value, at: NOW + later });
export const read = (value, later = 1) => ({ type: 'read', value, at: NOW + later });
export const ended = (who) => ({ type: 'ended', ends: ({ writer }) => writer === who, why: 'released' });
