# A site with model-backed agents, which docs/model-agents.md explains. Its devices are those of the simulated building.
site: { id: annex, timezone: UTC }
mode: live
data_dir: ./data

devices:
  meter:
    driver: modbus
    tcp: "127.0.0.1:5020"
    unit_id: 1
    points:
      power: { table: input, address: 0, type: float32, unit: kW }
      outdoor: { table: input, address: 2, type: int16, scale: 0.1, unit: degC }
  lobby:
    driver: modbus
    tcp: "127.0.0.1:5020"
    unit_id: 2
    points:
      temperature: { table: input, address: 0, type: int16, scale: 0.1, unit: degC }
      heating: { table: holding, address: 0, type: int16, scale: 0.1, unit: degC, writable: true }
  office:
    driver: modbus
    tcp: "127.0.0.1:5020"
    unit_id: 3
    points:
      temperature: { table: input, address: 0, type: int16, scale: 0.1, unit: degC }
      heating: { table: holding, address: 0, type: int16, scale: 0.1, unit: degC, writable: true }

limits:
  # A change that is handed over needs the rights of both agents, so `desk` is listed, and before `rooms`.
  # `switchboard` is not listed: whoever goes through it can only look.
  "*.heating": { min: 18, max: 23, writers: [operator, "agent:desk", "agent:rooms"], fallback: 19 }

models:
  small: { file: model.gguf, timeout: 60s }

agents:
  rooms:
    type: react
    description: How warm the lobby and the office are, and their heating setpoints
    capabilities: [temperature, heating]
    tags: [indoor]
    tools: [read_points]
    reads: [lobby, office]
    config:
      prompt: "You look after the rooms of a building. Its points are {{points}}."
      writes: [lobby.heating, office.heating]
      pool: { max: 2 }

  supply:
    type: react
    description: The power that the building draws, and the weather outdoors
    capabilities: [electricity, weather]
    tools: [read_points]
    reads: [meter]
    config:
      prompt: "You watch the meter of a building. Its points are {{points}}."

  desk:
    type: host
    description: The front desk
    config:
      members: [rooms, supply]
      summary: Put what the specialists found into one sentence.

  switchboard:
    type: router
    config:
      members: [rooms, supply]
      guards:
        rooms: { point: meter.outdoor, below: 30 }
