import koffi from 'koffi';
import type { Day } from './period.ts';

/** The part of EnergyPlus's C API that a run needs, bound to one simulation state. A handle of -1 means not found. */
export type Api = {
  version(): string;
  /** The date of the weather in use. */
  day(): Day;
  requestVariable(name: string, key: string): void;
  variableHandle(name: string, key: string): number;
  variable(handle: number): number;
  /** Undefined where the model has no such meter. */
  meterHandle(name: string): number | undefined;
  /** Joules in the last timestep. */
  meter(handle: number): number;
  actuatorHandle(component: string, control: string, key: string): number;
  actuator(handle: number): number;
  setActuator(handle: number, value: number): void;
  /** Whether any call so far was given a bad handle, and so returned a zero that means nothing. */
  misread(): boolean;
  /**
   * Blocks until the end, and returns the exit status. The HVAC system divides a step into one or more of its own. No
   * callback may throw: the C code would carry on.
   */
  run(args: string[], callbacks: { afterSystemStep(): void; afterStep(): void }): number;
};

const WEATHER_RUN_PERIOD = 3;

// EnergyPlus's stack frames overflow koffi's default, which can be changed only before any library is loaded.
koffi.config({ sync_stack_size: 8 << 20 });

export function loadApi(library: string, home: string): Api {
  const native = koffi.load(library);
  const state: unknown = native.func('void *stateNew()')();
  const bind = <Result>(result: string, name: string, ...types: string[]): ((...args: unknown[]) => Result) => {
    const call = native.func(name, result, ['void *', ...types]);
    return (...args) => call(state, ...args);
  };
  const ready = bind<number>('int', 'apiDataFullyReady');
  const warmingUp = bind<number>('int', 'warmupFlag');
  const kindOfSim = bind<number>('int', 'kindOfSim');
  const month = bind<number>('int', 'month');
  const dayOfMonth = bind<number>('int', 'dayOfMonth');
  const errorFlag = bind<number>('int', 'apiErrorFlag');
  const getMeterHandle = bind<number>('int', 'getMeterHandle', 'str');
  const listData = bind<string>('str', 'listAllAPIDataCSV');
  let listing: string | undefined;

  return {
    version: native.func('str energyPlusVersion()'),
    day: () => ({ month: month(), day: dayOfMonth() }),
    requestVariable: bind('void', 'requestVariable', 'str', 'str'),
    variableHandle: bind('int', 'getVariableHandle', 'str', 'str'),
    variable: bind('double', 'getVariableValue', 'int'),
    meterHandle(name: string): number | undefined {
      const handle = getMeterHandle(name);
      if (handle >= 0) return handle;
      // EnergyPlus takes its first meter's handle, 0, for "not found". Only the listing tells the two apart.
      listing ??= listData().toLowerCase();
      return listing.includes(`\noutputmeter,${name.toLowerCase()},`) ? 0 : undefined;
    },
    meter: bind('double', 'getMeterValue', 'int'),
    actuatorHandle: bind('int', 'getActuatorHandle', 'str', 'str', 'str'),
    actuator: bind('double', 'getActuatorValue', 'int'),
    setActuator: bind('void', 'setActuatorValue', 'int', 'double'),
    misread: () => errorFlag() !== 0,
    run(args, { afterSystemStep, afterStep }): number {
      const type = koffi.pointer(koffi.proto('void StateCallback(void *state)'));
      const on = (event: string, work: () => void): void => {
        const inPeriod = (): void => {
          if (!warmingUp() && kindOfSim() === WEATHER_RUN_PERIOD && ready()) work();
        };
        bind('void', event, 'StateCallback *')(koffi.register(inPeriod, type));
      };
      on('callbackEndOfSystemTimeStepAfterHVACReporting', afterSystemStep);
      on('callbackEndOfZoneTimeStepAfterZoneReporting', afterStep);
      bind('void', 'setEnergyPlusRootDirectory', 'str')(home);
      bind('void', 'setConsoleOutputState', 'int')(0);
      return bind<number>('int', 'energyplus', 'int', 'const char **')(args.length + 1, ['energyplus', ...args]);
    },
  };
}
