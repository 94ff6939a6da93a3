driver: mqtt
description: zigbee2mqtt thermostat or radiator valve with occupied_heating_setpoint, such as the Sonoff TRVZB
source: Koenkk/zigbee2mqtt 2.12.1 (lib/controller.ts, lib/extension), and Luligu/matterbridge-zigbee2mqtt issue 83
notes: >-
  Not checked on hardware. `topic` is the whole state topic, such as zigbee2mqtt/hall/valve. In zigbee2mqtt, set
  advanced.last_seen to ISO_8601, turn availability on, and set the device's optimistic to false; `doctor` checks the
  first and the last. With another base topic, give `availability` that bridge's state. A model that has
  current_heating_setpoint needs the profile zigbee2mqtt-thermostat-tuya.
availability: ["{topic}/availability", zigbee2mqtt/bridge/state]
timestamp: last_seen
max_age: 2h
points:
  temperature: { topic: "{topic}", path: local_temperature, unit: degC }
  setpoint:
    topic: "{topic}"
    path: occupied_heating_setpoint
    unit: degC
    writable: true
    command_topic: "{topic}/set"
    command_path: occupied_heating_setpoint
    # A valve on batteries takes a command only when it wakes.
    confirm_within: 2m
  system_mode: { topic: "{topic}", path: system_mode, type: string }
  running_state: { topic: "{topic}", path: running_state, type: string }
