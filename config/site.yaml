# A gridwarden site. `gridwarden check` finds mistakes in it, and docs/reference/site-file.md lists every key.
# Durations are typed as 500ms, 30s, 15m, 2h or 7d. Relative paths start at this file.

site:
  id: my-site
  timezone: UTC

# In shadow mode every request is judged and recorded, and nothing is written.
# Change this to `live` once `gridwarden points` and `gridwarden audit` look right.
mode: shadow

# History, the audit trail, agents' state and the control socket.
data_dir: ./data

# Serves /health and /metrics.
http:
  listen: "127.0.0.1:8080"

# brokers:
#   main: { url: "mqtt://127.0.0.1:1883" }

# A point's id is <device>.<point>, such as lobby.temperature. Replace this example with your own devices.
devices:
  # plug:
  #   driver: mqtt
  #   broker: main
  #   points:
  #     power: { topic: tele/plug/SENSOR, path: ENERGY.Power, unit: W, max_age: 15m }
  lobby:
    driver: modbus
    tcp: "127.0.0.1:502"
    unit_id: 1
    every: 5s
    points:
      # `address` is the zero-based address on the wire: a manual's register 40034 is holding address 33.
      temperature: { table: input, address: 2, type: int16, scale: 0.1, unit: degC, invalid: [0x8000] }
      setpoint: { table: holding, address: 33, type: int16, scale: 0.1, unit: degC, writable: true }

# The safety envelope. A point with no entry here cannot be written by anyone.
limits:
  lobby.setpoint:
    min: 16
    max: 26
    max_step: 2
    min_interval: 5m
    max_hold: 2h
    requires: [lobby.temperature] # these must be fresh and good
    writers: [operator, "agent:comfort"] # strongest first
    fallback: 21 # written when the last lease ends: a value, `restore` or `hold`

schedules:
  office: { weekly: { mon-fri: ["08:00-18:00"] } }

zones:
  lobby: { temperature: lobby.temperature, heating: lobby.setpoint, comfort_c: [20, 26], occupied: office }

# To let a local model pick among the agent's candidates, name a GGUF file here and set `controller: llm` below.
# models:
#   small: { file: /var/lib/gridwarden/model.gguf }

agents:
  comfort: { type: energy, every: 15m, config: { controller: rule, zones: [lobby] } }

# Publishes every poll as JSON to gridwarden/<site id>/telemetry/<device>.
# scada:
#   broker: main
#   json: { prefix: gridwarden }
#   sparkplug: { group: plant } # Sparkplug B as well, or in its place
