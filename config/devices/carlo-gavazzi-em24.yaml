driver: modbus
description: Carlo Gavazzi EM24 three-phase meter, RS-485
source: >-
  github.com/volkszaehler/mbmd, meters/rs485/carlogavazzi-em24.go; the identity codes and energy_import from a
  community RTU driver for Victron's Venus OS
notes: >-
  Not checked on hardware. The address of energy_import is disputed: the Venus driver has 0x3E, which is used here,
  and mbmd has 0x42, which may be the partial counter. Check it against the display. Some variants lack
  energy_export. The power factor keeps the meter's own sign. Leave ct_ratio out where the meter is set to its own
  CTs' ratio.

identity:
  model:
    table: input
    address: 0x0B
    type: uint16
    expect: [70, 71, 72, 73]
    others: { carlo-gavazzi-em24-e1: [1648, 1649, 1650, 1651, 1652, 1653] }
points:
  voltage_l1: { table: input, address: 0x00, type: int32, order: CDAB, scale: 0.1, unit: V, invalid: [0x7FFFFFFF] }
  voltage_l2: { table: input, address: 0x02, type: int32, order: CDAB, scale: 0.1, unit: V, invalid: [0x7FFFFFFF] }
  voltage_l3: { table: input, address: 0x04, type: int32, order: CDAB, scale: 0.1, unit: V, invalid: [0x7FFFFFFF] }
  current_l1:
    { table: input, address: 0x0C, type: int32, order: CDAB, scale: 0.001, unit: A, ct: true, invalid: [0x7FFFFFFF] }
  current_l2:
    { table: input, address: 0x0E, type: int32, order: CDAB, scale: 0.001, unit: A, ct: true, invalid: [0x7FFFFFFF] }
  current_l3:
    { table: input, address: 0x10, type: int32, order: CDAB, scale: 0.001, unit: A, ct: true, invalid: [0x7FFFFFFF] }
  power_l1:
    {
      table: input,
      address: 0x12,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: W,
      ct: true,
      directional: true,
      invalid: [0x7FFFFFFF],
    }
  power_l2:
    {
      table: input,
      address: 0x14,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: W,
      ct: true,
      directional: true,
      invalid: [0x7FFFFFFF],
    }
  power_l3:
    {
      table: input,
      address: 0x16,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: W,
      ct: true,
      directional: true,
      invalid: [0x7FFFFFFF],
    }
  power:
    {
      table: input,
      address: 0x28,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: W,
      ct: true,
      directional: true,
      invalid: [0x7FFFFFFF],
    }
  power_factor: { table: input, address: 0x35, type: int16, scale: 0.001 }
  frequency: { table: input, address: 0x37, type: int16, scale: 0.1, unit: Hz }
  energy_import:
    {
      table: input,
      address: 0x3E,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: kWh,
      ct: true,
      directional: true,
      counter: true,
      invalid: [0x7FFFFFFF],
    }
  energy_export:
    {
      table: input,
      address: 0x5C,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: kWh,
      ct: true,
      directional: true,
      counter: true,
      invalid: [0x7FFFFFFF],
    }
