driver: modbus
description: Schneider Electric PM5100 and PM5300 series three-phase meter
source: >-
  github.com/SolarNetwork/solarnetwork-node, PM5100Register.java and PM5100Model.java
notes: >-
  Not checked on hardware. Each address is the manual's register number less 1. The folding of the power factor
  comes from one community decoder. Leave ct_ratio out where the meter is set to its own CTs' ratio. The PM5310 to
  PM5341 are accepted because the source reads them by the same map. Other PM5000 models are refused.

identity:
  model:
    table: holding
    address: 89
    type: uint16
    # PM5110, PM5111, PM5310, PM5330, PM5331, PM5320, PM5340, PM5341 and PM5100
    expect: [15270, 15271, 15272, 15273, 15274, 15275, 15276, 15277, 15278]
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
