import { describe, expect, test } from 'vitest';
import { complaints, eventually, openBench } from './bench.ts';

/**
 * The contract of src/core/driver.ts. `startPeer(context)` starts a thermostat and returns:
 * - `entry` and `brokers`, for a device with a `temperature` and a writable `setpoint`, both numbers;
 * - `place`, the address or port that the cause of an outage must name;
 * - `report(temperature)`, and `reportNothing()` for whatever stands for a missing value;
 * - `writes()`, the setpoints that it has received;
 * - `stop()` and `start()`.
 *
 * `names` gives others for the two points, where a driver's points are fixed.
 */
export function driverSuite(name, driver, startPeer, names = {}) {
  const { temperature = 'temperature', setpoint = 'setpoint' } = names;
  async function connected(context) {
    const peer = await startPeer(context);
    const { thermostat, close } = openBench(context, driver, { thermostat: peer.entry }, peer.brokers);
    const reads = (value) =>
      eventually(async () => {
        await peer.report(value);
        expect((await thermostat.poll())[temperature]).toBe(value);
        expect(thermostat.state).toBe('up');
      });
    const goesDown = async () => {
      await peer.stop();
      await eventually(async () => expect((await thermostat.poll())[temperature]).toEqual({ bad: 'offline' }));
    };
    await reads(20.4);
    return { peer, thermostat, close, reads, goesDown };
  }

  describe(`${name} keeps the driver contract`, () => {
    test('it describes its points, and refuses a key that it does not know', async (context) => {
      const { peer, thermostat } = await connected(context);
      expect(thermostat.points).toMatchObject({
        [temperature]: { type: 'number', writable: false },
        [setpoint]: { type: 'number', writable: true },
      });
      expect(thermostat.points[temperature].maxAgeMs).toBeGreaterThan(0);
      expect(complaints(driver, { ...peer.entry, colour: 'red' })).toEqual([expect.stringContaining('colour')]);
    });

    test('a missing value is bad, not zero, until a real one comes', async (context) => {
      const { peer, thermostat, reads } = await connected(context);
      await peer.reportNothing();
      await eventually(async () => expect((await thermostat.poll())[temperature]).toEqual({ bad: 'invalid' }));
      await reads(0);
    });

    test('a write is sent once, and its read-back is reported before it is confirmed', async (context) => {
      const { peer, thermostat } = await connected(context);
      expect(await thermostat.write(setpoint, 21.7)).toEqual({ outcome: 'confirmed' });
      expect(thermostat.latest[setpoint]).toBe(21.7);
      expect(await peer.writes()).toEqual([21.7]);
    });

    test('an objection keeps a write from leaving', async (context) => {
      const { peer, thermostat } = await connected(context);
      expect(await thermostat.write(setpoint, 25, () => 'halted')).toEqual({ outcome: 'not_sent', detail: 'halted' });
      await thermostat.write(setpoint, 22);
      expect(await peer.writes()).toEqual([22]);
    });

    test('nothing leaves for a point that is not writable, or for a value that is no number', async (context) => {
      const { peer, thermostat } = await connected(context);
      const writes = [
        [temperature, 21],
        ['constructor', 21],
        ...[Number.NaN, Number.POSITIVE_INFINITY, '21', true].map((value) => [setpoint, value]),
      ];
      for (const [point, value] of writes) expect((await thermostat.write(point, value)).outcome).toBe('not_sent');
      await thermostat.write(setpoint, 22);
      expect(await peer.writes()).toEqual([22]);
    });

    test('an outage is reported and heals, and a write made during it is never sent', async (context) => {
      const { peer, thermostat, reads, goesDown } = await connected(context);
      await goesDown();
      expect(thermostat).toMatchObject({ state: 'down', cause: expect.stringContaining(peer.place) });
      expect(await thermostat.write(setpoint, 25)).toEqual({ outcome: 'not_sent', detail: expect.any(String) });
      await peer.start();
      await reads(19.5);
      expect(await thermostat.write(setpoint, 22)).toEqual({ outcome: 'confirmed' });
      expect(await peer.writes()).toEqual([22]);
    });

    test('it opens and closes while the device is away', async (context) => {
      const peer = await startPeer(context);
      await peer.stop();
      const { thermostat, close } = openBench(context, driver, { thermostat: peer.entry }, peer.brokers);
      await eventually(async () => expect((await thermostat.poll())[temperature]).toEqual({ bad: 'offline' }));
      await close();
    });

    test('closing settles pending calls, sends nothing more and is not reported as an outage', async (context) => {
      const { thermostat, close } = await connected(context);
      const pending = [thermostat.write(setpoint, 23), thermostat.poll()];
      await close();
      expect((await Promise.all(pending))[0].outcome).toBe('unknown');
      expect((await thermostat.write(setpoint, 24)).outcome).toBe('not_sent');
      expect(thermostat.state).toBe('up');
    });
  });
}
