// EnergyPlus with no callback and no daemon. The wheel has no program of its own, only the library.
import koffi from 'koffi';

const [library = '', home = '', ...args] = process.argv.slice(2);
koffi.config({ sync_stack_size: 8 << 20 });
const native = koffi.load(library);
const state: unknown = native.func('void *stateNew()')();
native.func('void setEnergyPlusRootDirectory(void *, str)')(state, home);
native.func('void setConsoleOutputState(void *, int)')(state, 0);
process.exitCode = native.func('int energyplus(void *, int, const char **)')(state, args.length + 1, [
  'energyplus',
  ...args,
]);
