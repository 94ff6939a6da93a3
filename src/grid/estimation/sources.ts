import type { LiveNetwork } from '../network/live.ts';
import type { Network } from '../network/network.ts';
import type { Measurement } from './measurement.ts';

/** Standard deviations as shares: of a meter's reading, of the largest like reading, and of a load that is assumed. */
const [VOLTAGE_ERROR, METER_ERROR, RANGE_ERROR, LOAD_ERROR] = [0.005, 0.01, 0.001, 0.3];
const QUANTITIES = { voltage: 'vm_pu', power: 'p_mw', reactive_power: 'q_mvar', current: 'i_ka' } as const;

type Reading = LiveNetwork['readings'][number];

/** The good readings of a site. The power at a bus counts only where its load and all its generators are known. */
export function siteMeasurements({ network, readings, unread }: LiveNetwork): Measurement[] {
  const { buses, branches, generators } = network;
  const range = (isCurrent: boolean): number =>
    readings
      .filter(({ quantity }) => quantity !== 'voltage' && (quantity === 'current') === isCurrent)
      .reduce((most, { value }) => Math.max(most, Math.abs(value)), 1e-3);
  const [currents, powers] = [range(true), range(false)];
  const sigmaOf = ({ quantity, value }: Reading): number =>
    quantity === 'voltage'
      ? VOLTAGE_ERROR
      : METER_ERROR * Math.abs(value) + RANGE_ERROR * (quantity === 'current' ? currents : powers);

  const measurements: Measurement[] = [];
  const atBuses: Reading[] = [];
  for (const reading of readings) {
    const own = {
      name: reading.point,
      quantity: QUANTITIES[reading.quantity],
      value: reading.value,
      sigma: sigmaOf(reading),
    };
    if (reading.of === 'branch')
      measurements.push({ ...own, bus: branches[reading.index]![reading.end], branch: reading.index });
    else if (reading.quantity === 'voltage') measurements.push({ ...own, bus: reading.index });
    else if (reading.of === 'bus' || generators[reading.index]!.inService) atBuses.push(reading);
  }
  const busOf = ({ of, index }: Reading): number => (of === 'bus' ? index : generators[index]!.bus);
  for (const parts of Map.groupBy(atBuses, (reading) => `${busOf(reading)} ${reading.quantity}`).values()) {
    const [bus, { quantity }] = [busOf(parts[0]!), parts[0]!];
    const hasLoad =
      buses[bus]![quantity === 'power' ? 'loadMw' : 'loadMvar'] !== 0 ||
      unread.some((own) => own.of === 'bus' && own.index === bus && own.quantity === quantity);
    const running = generators.filter((own) => own.inService && own.bus === bus).length;
    if (hasLoad && !parts.some(({ of }) => of === 'bus')) continue;
    if (parts.filter(({ of }) => of === 'generator').length < running) continue;
    measurements.push({
      name: parts.map(({ point }) => point).join(' and '),
      quantity: QUANTITIES[quantity],
      bus,
      value: parts.reduce((sum, { of, value }) => sum + (of === 'bus' ? value : -value), 0),
      sigma: Math.hypot(...parts.map(sigmaOf)),
    });
  }
  return measurements;
}

/** What the case file says of buses with no generator and no measured power: of the empty ones, or of all. */
export function assumedMeasurements(
  network: Network,
  measured: Measurement[],
  which: 'empty_buses' | 'case_loads',
): Measurement[] {
  const { buses, generators } = network;
  const known = new Set(
    measured.flatMap(({ quantity, bus, branch }) => (branch === undefined ? `${bus} ${quantity}` : [])),
  );
  const generating = new Set(generators.flatMap(({ inService, bus }) => (inService ? bus : [])));
  const loads = buses.map(({ loadMw, loadMvar }) => Math.hypot(loadMw, loadMvar));
  const typical = loads.reduce((sum, load) => sum + load, 0) / loads.length || 1;
  return buses.flatMap(({ id, type, loadMw, loadMvar }, bus) => {
    if (type === 'isolated' || generating.has(bus) || (which === 'empty_buses' && loads[bus]! > 0)) return [];
    const sigma = LOAD_ERROR * loads[bus]! + RANGE_ERROR * typical;
    return (
      [
        ['p_mw', loadMw],
        ['q_mvar', loadMvar],
      ] as const
    )
      .filter(([quantity]) => !known.has(`${bus} ${quantity}`))
      .map(([quantity, value]) => ({
        name: `the case's ${quantity} at bus ${id}`,
        quantity,
        bus,
        value,
        sigma,
        isAssumed: true,
      }));
  });
}
