driver: modbus
description: Carlo Gavazzi EM24 E1 three-phase meter, Ethernet
source: >-
  github.com/volkszaehler/mbmd, meters/rs485/carlogavazzi-em24_e1.go; github.com/victronenergy/dbus-modbus-client,
  carlo_gavazzi.py
notes: >-
  Not checked on hardware. Victron's driver sets the meter's application to H before it reads; this profile changes
  no setting, so check the sign of power while exporting. The power factor keeps the meter's own sign. Leave
  ct_ratio out where the meter is set to its own CTs' ratio.

identity:
  model:
    table: input
    address: 0x0B
    type: uint16
    expect: [1648, 1649, 1650, 1651, 1652, 1653]
    others: { carlo-gavazzi-em24: [70, 71, 72, 73] }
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
  power_factor: { table: input, address: 0x31, type: int16, scale: 0.001 }
  frequency: { table: input, address: 0x33, type: int16, scale: 0.1, unit: Hz }
  energy_import:
    {
      table: input,
      address: 0x34,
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
      address: 0x4E,
      type: int32,
      order: CDAB,
      scale: 0.1,
      unit: kWh,
      ct: true,
      directional: true,
      counter: true,
      invalid: [0x7FFFFFFF],
    }
