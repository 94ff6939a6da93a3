driver: modbus
description: Eastron SDM120 single-phase meter
source: >-
  github.com/volkszaehler/mbmd, meters/rs485/sdm120.go
notes: >-
  Not checked on hardware. The meter has no identity check here, so nothing stops this profile from being used on
  another model. On an SDM630 it would give the power of L1 as the total. Leave ct_ratio out where the meter is set
  to its own CT's ratio.

# Some of these meters refuse the 80 registers that their manual allows.
max_registers: 50
points:
  voltage_l1: { table: input, address: 0, type: float32, unit: V }
  current_l1: { table: input, address: 6, type: float32, unit: A, ct: true }
  power: { table: input, address: 12, type: float32, unit: W, ct: true, directional: true }
  power_l1: { table: input, address: 12, type: float32, unit: W, ct: true, directional: true }
  apparent_power: { table: input, address: 18, type: float32, unit: VA, ct: true }
  reactive_power: { table: input, address: 24, type: float32, unit: var, ct: true, directional: true }
  power_factor: { table: input, address: 30, type: float32, directional: true }
  frequency: { table: input, address: 70, type: float32, unit: Hz }
  energy_import: { table: input, address: 72, type: float32, unit: kWh, ct: true, directional: true, counter: true }
  energy_export: { table: input, address: 74, type: float32, unit: kWh, ct: true, directional: true, counter: true }
