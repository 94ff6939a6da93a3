import { seeded } from './random.ts';

export const AGENT = 'agent:comfort';
export const WRITERS = ['operator', 'scada', AGENT];

/** What the devices hold at first. No sensor is past a threshold. */
export const VALUES = {
  'room.temperature': 21,
  'room.heating': 19,
  'room.mode': 'auto',
  'chiller.cooling': 26,
  'chiller.compressor': false,
  'chiller.speed': 0,
  'weather.temperature': 10,
  'tank.temperature': 50,
  'tank.setpoint': 50,
  'tank.valve': 20,
  'tank.spare': 0,
  'left.current': 6,
  'right.current': 6,
  'house.current': 10,
  'house.lights': 50,
  'bay.breaker': false,
  'bay.disconnector': false,
  'earth.closed': false,
  'market.bid': 0,
};

/** The values that the world gives each sensor, on both sides of every threshold. */
export const SENSORS = {
  'room.temperature': [4, 7.9, 9, 15, 18, 21, 21, 23, 27, 30],
  'weather.temperature': [-5, 10, 18, 18.1, 30],
  'tank.temperature': [40, 50, 60, 79, 85],
  'house.current': [0, 5, 10, 10, 25, 45],
};

/** A site that uses the whole envelope. The seed picks its shape, and each `edition` has other numbers. */
export function siteDocument(seed, edition) {
  const shape = seeded(seed);
  const { pick, chance } = seeded(seed * 1009 + edition + 1);
  const maybe = (keys) => (shape.chance(0.6) ? keys : {});
  const writers = () => shape.pick(WRITERS, WRITERS, ['scada', 'operator', AGENT]);
  const pace = () => ({
    ...maybe({ min_interval: pick('2s', '10s', '2m') }),
    ...maybe({ max_writes_per_day: pick(5, 20, 100) }),
    ...maybe({ max_hold: pick('30m', '1h') }),
    ...maybe({ exempt: [shape.pick('operator', 'scada')] }),
    manual_hold: shape.pick('1m', '20m', '2h'),
  });
  const ramped = (...steps) => ({ max_step: pick(...steps), ...maybe({ fallback_ramp: pick('5s', '1m') }) });
  const charger = () => ({ min: 0, max: pick(24, 32), fallback: 6, writers: writers(), ...pace() });
  return {
    site: { id: 'proof' },
    mode: chance(0.05) ? 'shadow' : 'live',
    schedules: { office: { weekly: { 'mon-fri': ['08:00-12:00', '13:00-18:00'] } } },
    zones: {
      room: {
        temperature: 'room.temperature',
        heating: 'room.heating',
        cooling: 'chiller.cooling',
        occupied: 'office',
      },
    },
    agents: { comfort: { type: 'energy', every: shape.pick('2m', '15m'), config: { controller: 'llm' } } },
    limits: {
      'room.heating': {
        ...{ min: pick(15, 16.04), max: pick(23, 24.96), fallback: pick(19, 20), writers: writers() },
        ...ramped(1, 2, 4),
        ...pace(),
        ...maybe({ requires: ['room.temperature'] }),
        ...maybe({
          when: [
            { schedule: 'office', min: 18, max_step: 1 },
            { point: 'weather.temperature', above: 18, max: 22 },
          ],
        }),
      },
      'chiller.cooling': {
        ...{ min: 21, max: pick(28, 30), fallback: 26, writers: writers(), clamp: shape.chance(0.3) },
        ...maybe(ramped(2, 3)),
        ...pace(),
      },
      'room.mode': { values: ['auto', 'heat', 'off'], fallback: 'auto', writers: ['operator', 'scada'], ...pace() },
      'chiller.compressor': {
        ...{ fallback: false, min_on: pick('20s', '5m'), min_off: pick('10s', '3m'), writers: writers() },
        ...pace(),
      },
      'chiller.speed': {
        ...{ values: [0, 1, 2, 3], fallback: shape.pick(0, 'restore'), writers: writers(), min_on: pick('5s', '1m') },
        ...{ needs_approval: ['scada', AGENT], approve_within: pick('1m', '15m') },
      },
      'tank.setpoint': {
        ...{ min: 40, max: pick(65, 70), fallback: shape.pick('restore', 'restore', 50), writers: writers() },
        ...ramped(5, 10),
        ...pace(),
        requires: ['tank.temperature'],
      },
      'tank.valve': { min: 0, max: 100, max_step: pick(10, 50), clamp: true, fallback: 'hold', writers: writers() },
      'left.current': charger(),
      'right.current': { ...charger(), ...(chance(0.1) && { mode: 'shadow' }) },
      'house.lights': { min: 0, max: 100, fallback: 50, mode: 'shadow', writers: writers(), ...pace() },
      'bay.breaker': { kind: 'switch', writers: ['operator', 'scada'], ...maybe({ min_off: pick('5s', '1m') }) },
      'bay.disconnector': { kind: 'switch', writers: ['operator', 'scada'], ...maybe({ needs_approval: ['scada'] }) },
      'market.bid': { kind: 'action', min: 0, max: 500, writers: writers(), max_writes_per_day: pick(10, 200) },
    },
    interlocks: {
      deadband: { type: 'gap', low: 'room.heating', high: 'chiller.cooling', min: pick(2, 3, 4) },
      supply: { type: 'sum', points: ['left.current', 'right.current', 'house.current'], max: pick(40, 50) },
      'under-load': { type: 'forbid', point: 'bay.disconnector', while: { point: 'bay.breaker', is: true } },
      'onto-earth': { type: 'forbid', point: 'bay.breaker', to: true, while: { point: 'earth.closed', is: true } },
      ...maybe({
        cold: {
          type: 'forbid',
          point: 'chiller.compressor',
          to: true,
          while: { point: 'weather.temperature', below: 0 },
        },
      }),
    },
    protections: {
      frost: { point: 'room.temperature', below: 8, hysteresis: 2, write: { 'room.heating': 22 } },
      scald: { point: 'tank.temperature', above: 80, hysteresis: 5, write: { 'tank.setpoint': 40, 'tank.valve': 0 } },
    },
  };
}
