driver: mqtt
description: Shelly Pro 3EM three-phase meter
source: Payloads in reinhard-brandstaedter/solarflow-control pull request 258, and evcc-io/evcc meter/shelly/gen2.go
notes: >-
  Not checked on hardware. `topic` is the meter's MQTT prefix, such as shellypro3em-0cb815fd0000. Turn on its generic
  status updates over MQTT, and use its triphase profile. The emdata:0 topic is as other open-source clients use it,
  and was not checked against Shelly's documentation. The meter gives no total power factor, and `frequency` is that
  of L1. With a neutral clamp fitted, add a point for the path n_current, which is otherwise null.
availability: ["{topic}/online"]
max_age: 1m
points:
  power: { topic: "{topic}/status/em:0", path: total_act_power, unit: W }
  voltage_l1: { topic: "{topic}/status/em:0", path: a_voltage, unit: V }
  voltage_l2: { topic: "{topic}/status/em:0", path: b_voltage, unit: V }
  voltage_l3: { topic: "{topic}/status/em:0", path: c_voltage, unit: V }
  current_l1: { topic: "{topic}/status/em:0", path: a_current, unit: A }
  current_l2: { topic: "{topic}/status/em:0", path: b_current, unit: A }
  current_l3: { topic: "{topic}/status/em:0", path: c_current, unit: A }
  power_l1: { topic: "{topic}/status/em:0", path: a_act_power, unit: W }
  power_l2: { topic: "{topic}/status/em:0", path: b_act_power, unit: W }
  power_l3: { topic: "{topic}/status/em:0", path: c_act_power, unit: W }
  power_factor_l1: { topic: "{topic}/status/em:0", path: a_pf }
  power_factor_l2: { topic: "{topic}/status/em:0", path: b_pf }
  power_factor_l3: { topic: "{topic}/status/em:0", path: c_pf }
  frequency: { topic: "{topic}/status/em:0", path: a_freq, unit: Hz }
  energy_import:
    { topic: "{topic}/status/emdata:0", path: total_act, device_unit: Wh, unit: kWh, counter: true, max_age: 5m }
  energy_export:
    { topic: "{topic}/status/emdata:0", path: total_act_ret, device_unit: Wh, unit: kWh, counter: true, max_age: 5m }
