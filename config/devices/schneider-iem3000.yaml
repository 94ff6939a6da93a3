driver: modbus
description: Schneider Electric iEM3000 series three-phase meter
source: >-
  github.com/volkszaehler/mbmd, meters/rs485/iem3000.go; the model and power factor registers from
  github.com/jacobstim/wattmonitor, src/meters/A9MEM3155.py
notes: >-
  Not checked on hardware. Each address is the manual's register number less 1. The folding of the power factor
  comes from one community decoder. Leave ct_ratio out where the meter is set to its own CTs' ratio. The iEM3150,
  iEM3250 and iEM3350 are said to lack energy_export, reactive_power and apparent_power. No source shows the text of
  the model register, which is taken to contain "iEM3"; if a meter of this series is refused, give it "identity:
  {}".

identity:
  model:
    table: holding
    address: 49
    type: string
    registers: 20
    expect: [iEM3]
    others: { schneider-pm5100: [PM51, PM531, PM532, PM533, PM534] }
points:
  current_l1: { table: holding, address: 2999, type: float32, unit: A, ct: true }
  current_l2: { table: holding, address: 3001, type: float32, unit: A, ct: true }
  current_l3: { table: holding, address: 3003, type: float32, unit: A, ct: true }
  voltage_l1: { table: holding, address: 3027, type: float32, unit: V }
  voltage_l2: { table: holding, address: 3029, type: float32, unit: V }
  voltage_l3: { table: holding, address: 3031, type: float32, unit: V }
  power_l1: { table: holding, address: 3053, type: float32, device_unit: kW, unit: W, ct: true, directional: true }
  power_l2: { table: holding, address: 3055, type: float32, device_unit: kW, unit: W, ct: true, directional: true }
  power_l3: { table: holding, address: 3057, type: float32, device_unit: kW, unit: W, ct: true, directional: true }
  power: { table: holding, address: 3059, type: float32, device_unit: kW, unit: W, ct: true, directional: true }
  reactive_power:
    { table: holding, address: 3067, type: float32, device_unit: kvar, unit: var, ct: true, directional: true }
  apparent_power: { table: holding, address: 3075, type: float32, device_unit: kVA, unit: VA, ct: true }
  power_factor: { table: holding, address: 3083, type: four_quadrant_pf, directional: true }
  frequency: { table: holding, address: 3109, type: float32, unit: Hz }
  energy_import:
    {
      table: holding,
      address: 3203,
      type: int64,
      device_unit: Wh,
      unit: kWh,
      ct: true,
      directional: true,
      counter: true,
    }
  energy_export:
    {
      table: holding,
      address: 3207,
      type: int64,
      device_unit: Wh,
      unit: kWh,
      ct: true,
      directional: true,
      counter: true,
    }
