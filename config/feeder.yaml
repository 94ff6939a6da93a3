# A SIMULATED 11 kV network, which docs/feeders.md explains. "gridwarden demo feeder" runs this file.
site: { id: town, timezone: UTC }
mode: live
data_dir: ./data

devices:
  sim: { driver: feeder, case: networks/town.m, daily_swing: 0.4 }

networks:
  town:
    case: networks/town.m
    switches:
      s1: { branch: 1, state: sim.switch1, fault_indicator: sim.indicator1 }
      s2: { branch: 2, state: sim.switch2, fault_indicator: sim.indicator2 }
      s3: { branch: 3, state: sim.switch3, fault_indicator: sim.indicator3 }
      s4: { branch: 4, state: sim.switch4, fault_indicator: sim.indicator4 }
      s5: { branch: 5, state: sim.switch5, fault_indicator: sim.indicator5 }
      s6: { branch: 6, state: sim.switch6, fault_indicator: sim.indicator6 }
      s7: { branch: 7, state: sim.switch7, fault_indicator: sim.indicator7 }
      s8: { branch: 8, state: sim.switch8, fault_indicator: sim.indicator8 }
      s9: { branch: 9, state: sim.switch9, fault_indicator: sim.indicator9 }
    buses:
      2: { voltage: sim.bus2_voltage, power: sim.bus2_power, reactive_power: sim.bus2_reactive_power }
      3: { voltage: sim.bus3_voltage, power: sim.bus3_power, reactive_power: sim.bus3_reactive_power }
      4: { voltage: sim.bus4_voltage, power: sim.bus4_power, reactive_power: sim.bus4_reactive_power }
      5: { voltage: sim.bus5_voltage, power: sim.bus5_power, reactive_power: sim.bus5_reactive_power }
      6: { voltage: sim.bus6_voltage, power: sim.bus6_power, reactive_power: sim.bus6_reactive_power }
      7: { voltage: sim.bus7_voltage, power: sim.bus7_power, reactive_power: sim.bus7_reactive_power }
      8: { voltage: sim.bus8_voltage, power: sim.bus8_power, reactive_power: sim.bus8_reactive_power }
    generators:
      grid: { row: 1, power: sim.generator1_power }
      gas: { row: 2, power: sim.generator2_power, setpoint: sim.generator2_setpoint }
      biogas: { row: 3, power: sim.generator3_power, setpoint: sim.generator3_setpoint }

limits:
  # A trip is a change at the device, after which agents would keep off a breaker for its manual_hold.
  "sim.switch{1,5}": { kind: switch, writers: [operator, "agent:healer"], manual_hold: 0s }
  "sim.switch{2,3,4,6,7,8,9}": { kind: switch, writers: [operator, "agent:healer"] }
  sim.generator2_setpoint: { min: 0, max: 1.5, fallback: 0, writers: [operator, "agent:dispatcher"] }
  sim.generator3_setpoint: { min: 0, max: 1, fallback: 0, writers: [operator, "agent:dispatcher"] }
  # The simulator's own controls: the row of a faulted branch or of a stuck switch, and 0 for none.
  "sim.{fault,stuck}": { kind: switch, min: 0, max: 9 }
  sim.load_scale: { kind: switch, min: 0, max: 3 }

agents:
  dispatcher:
    type: dispatch
    every: 1m
    config:
      network_id: town
      load: sim.load
      generators:
        - { name: grid, pmax_mw: 10, cost_per_mwh: 90 }
        - { name: gas, pmax_mw: 1.5, cost_per_mwh: 60, cost_per_mw2h: 15 }
        - { name: biogas, pmax_mw: 1, cost_per_mwh: 45, cost_per_mw2h: 10 }
  healer:
    type: self-healing
    config: { network_id: town, auto_isolate: true, auto_restore: true, max_restore_time_s: 300 }
