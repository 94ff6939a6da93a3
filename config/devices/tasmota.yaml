driver: mqtt
description: Tasmota plug with energy monitoring and one relay
source: Payloads in arendst/Tasmota issues 6160 and 1621, and evcc-io/evcc issue 5732
notes: >-
  Not checked on hardware. `topic` is Tasmota's Topic, such as tasmota_17E7AE, with the default FullTopic and state
  texts. `max_age` suits the default TelePeriod of 300 s. Tasmota's Time may have no zone, so it is not used. On a
  device with several channels, power and energy are their sum; give any other point that has become an array one
  channel, as with the path ENERGY.Current.0.
availability: ["tele/{topic}/LWT"]
max_age: 15m
points:
  power: { topic: "tele/{topic}/SENSOR", path: ENERGY.Power, sum: true, unit: W }
  energy_import: { topic: "tele/{topic}/SENSOR", path: ENERGY.Total, sum: true, unit: kWh, counter: true }
  voltage_l1: { topic: "tele/{topic}/SENSOR", path: ENERGY.Voltage, unit: V }
  current_l1: { topic: "tele/{topic}/SENSOR", path: ENERGY.Current, unit: A }
  power_factor: { topic: "tele/{topic}/SENSOR", path: ENERGY.Factor }
  relay:
    topic: "stat/{topic}/POWER"
    # That topic speaks only when the relay is switched, and this one keeps the point fresh.
    also: { topic: "tele/{topic}/STATE", path: POWER }
    type: boolean
    words: { true: "ON", false: "OFF" }
    writable: true
    command_topic: "cmnd/{topic}/POWER"
