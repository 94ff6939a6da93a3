# The site of `gridwarden demo`, which fills in its ports and its model. The devices are simulated, and the daemon
# that reads this file is the ordinary one. Durations are in simulated time, except for timeouts.
site: { id: demo, timezone: UTC }
mode: live
data_dir: ./data
http: { listen: "127.0.0.1:0" }

brokers:
  main: { url: "mqtt://127.0.0.1:1883" }

devices:
  meter:
    driver: modbus
    tcp: "127.0.0.1:5020"
    unit_id: 1
    every: 1m
    points:
      power: { table: input, address: 0, type: float32, unit: kW }
      outdoor: { table: input, address: 2, type: int16, scale: 0.1, unit: degC }
  lobby:
    driver: modbus
    tcp: "127.0.0.1:5020"
    unit_id: 2
    every: 1m
    points:
      temperature: { table: input, address: 0, type: int16, scale: 0.1, unit: degC }
      heating: { table: holding, address: 0, type: int16, scale: 0.1, unit: degC, writable: true }
  office:
    driver: modbus
    tcp: "127.0.0.1:5020"
    unit_id: 3
    every: 1m
    points:
      temperature: { table: input, address: 0, type: int16, scale: 0.1, unit: degC }
      heating: { table: holding, address: 0, type: int16, scale: 0.1, unit: degC, writable: true }
      cooling: { table: holding, address: 1, type: int16, scale: 0.1, unit: degC, writable: true }
  lab:
    driver: mqtt
    broker: main
    points:
      temperature: { topic: building/lab, path: temperature, unit: degC, max_age: 5m }
      heating:
        {
          topic: building/lab,
          path: setpoint,
          unit: degC,
          max_age: 5m,
          writable: true,
          command_topic: building/lab/set,
        }

limits:
  "*.heating": { min: 18, max: 23, max_step: 4, writers: [operator, api, "agent:comfort"], fallback: 19 }
  office.cooling: { min: 23, max: 28, max_step: 4, writers: [operator, api, "agent:comfort"], fallback: 27 }

interlocks:
  office: { type: gap, low: office.heating, high: office.cooling, min: 2 }

schedules:
  daytime: { weekly: { mon-sun: ["08:00-18:00"] } }

zones:
  lobby: { temperature: lobby.temperature, heating: lobby.heating, comfort_c: [20, 25], occupied: daytime }
  office:
    {
      temperature: office.temperature,
      heating: office.heating,
      cooling: office.cooling,
      comfort_c: [20, 25],
      occupied: daytime,
    }
  lab: { temperature: lab.temperature, heating: lab.heating, comfort_c: [21, 25], occupied: daytime }

weather: { sensors: { temperature: meter.outdoor } }
demand: { meter: meter.power, shed_first: [lobby] }

models:
  small: { file: model.gguf, timeout: 8s }

agents:
  comfort: { type: energy, every: 15m, config: { controller: llm } }

scada:
  broker: main
  json: { prefix: gridwarden }
