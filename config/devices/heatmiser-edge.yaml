driver: modbus
description: Heatmiser EDGE heating thermostat
source: >-
  Heatmiser's EDGE Modbus protocol V1.8, as transcribed in github.com/dklemm/home-assistant-heatmiser-edge, and that
  project's decode.py and climate.py; the offset of the addresses from github.com/njh/node-heatmiser-modbus,
  lib/client.ts
notes: >-
  Not checked on hardware. The line runs at 9600 baud with no parity, and each address is the manual's register
  number less 1. The thermostat must be set to °C. It has no identity register, and the EDGE Timer has another map
  at the same addresses, which this profile cannot detect. A setpoint, from 5 to 35 °C, overrides the schedule until
  its next period. The mode timed_hold is refused unless a hold time has been set. The encoding of temperatures
  below zero is not documented.

every: 10s
pause: 60ms
max_registers: 60
identity:
  temperature_unit:
    { table: holding, address: 20, type: uint16, values: { 0: degC, 1: degF }, expect: [degC], setting: true }
points:
  heating: { table: holding, address: 1, type: bool }
  temperature: { table: holding, address: 2, type: int16, scale: 0.1, unit: degC, invalid: [0x8000, 0xFFFF] }
  # With no probe fitted, it reads 0.
  floor_temperature: { table: holding, address: 3, type: int16, scale: 0.1, unit: degC, invalid: [0, 0x8000, 0xFFFF] }
  # Address 33 keeps the last override, and address 6 shows the setpoint that is in force.
  setpoint:
    table: holding
    address: 6
    type: int16
    scale: 0.1
    unit: degC
    invalid: [0x8000, 0xFFFF]
    writable: true
    write_address: 33
    confirm_within: 5s
  enabled: { table: holding, address: 31, type: bool, writable: true }
  # In a limit, "fallback: hold" already means "leave it as it is".
  mode:
    table: holding
    address: 32
    type: uint16
    values: { 0: override, 1: schedule, 2: timed_hold, 3: advance, 4: away, 5: frost }
    writable: true
  frost_setpoint:
    { table: holding, address: 36, type: int16, scale: 0.1, unit: degC, invalid: [0x8000, 0xFFFF], writable: true }
