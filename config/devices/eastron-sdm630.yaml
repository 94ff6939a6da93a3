driver: modbus
description: Eastron SDM630 three-phase meter
source: >-
  github.com/volkszaehler/mbmd, meters/rs485/sdm.go
notes: >-
  Not checked on hardware. The meter has no identity check here, so nothing stops this profile from being used on
  another model. Leave ct_ratio out where the meter is set to its own CTs' ratio.

# Some of these meters refuse the 80 registers that their manual allows.
max_registers: 50
points:
  voltage_l1: { table: input, address: 0, type: float32, unit: V }
  voltage_l2: { table: input, address: 2, type: float32, unit: V }
  voltage_l3: { table: input, address: 4, type: float32, unit: V }
  current_l1: { table: input, address: 6, type: float32, unit: A, ct: true }
  current_l2: { table: input, address: 8, type: float32, unit: A, ct: true }
  current_l3: { table: input, address: 10, type: float32, unit: A, ct: true }
  power_l1: { table: input, address: 12, type: float32, unit: W, ct: true, directional: true }
  power_l2: { table: input, address: 14, type: float32, unit: W, ct: true, directional: true }
  power_l3: { table: input, address: 16, type: float32, unit: W, ct: true, directional: true }
  power: { table: input, address: 52, type: float32, unit: W, ct: true, directional: true }
  apparent_power: { table: input, address: 56, type: float32, unit: VA, ct: true }
  reactive_power: { table: input, address: 60, type: float32, unit: var, ct: true, directional: true }
  power_factor: { table: input, address: 62, type: float32, directional: true }
  frequency: { table: input, address: 70, type: float32, unit: Hz }
  energy_import: { table: input, address: 72, type: float32, unit: kWh, ct: true, directional: true, counter: true }
  energy_export: { table: input, address: 74, type: float32, unit: kWh, ct: true, directional: true, counter: true }
