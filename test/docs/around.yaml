# The site around the manual's YAML fragments. A fragment gets the entries that it names and does not bring itself.
brokers:
  main: { url: "mqtt://127.0.0.1:1883" }
  spare: { url: "mqtt://127.0.0.1:1884" }

devices:
  lobby:
    driver: mqtt
    broker: main
    points:
      temperature: &celsius { topic: state, unit: degC }
      setpoint: { <<: *celsius, writable: true, command_topic: lobby/set }
  office:
    driver: mqtt
    broker: main
    points:
      temperature: *celsius
      heating: { <<: *celsius, writable: true, command_topic: office/heating }
      cooling: { <<: *celsius, writable: true, command_topic: office/cooling }
  roof:
    driver: mqtt
    broker: main
    points: { temperature: *celsius, power: &kw { topic: state, unit: kW } }
  yard: { driver: mqtt, broker: main, points: { temperature: *celsius } }
  store: { driver: mqtt, broker: main, points: { temperature: *celsius, setpoint: *celsius } }
  server: { driver: mqtt, broker: main, points: { temperature: *celsius, setpoint: *celsius } }
  meter: { driver: mqtt, broker: main, points: { power: *kw, load: *kw } }
  house: &load { driver: mqtt, broker: main, points: { current: &amperes { topic: state, unit: A } } }
  charger1: *load
  charger2: *load
  t1: *load
  b1: { driver: mqtt, broker: main, points: { count: &number { topic: state } } }
  dga: { driver: mqtt, broker: main, points: { h2: *number, c2h2: *number } }
  bay:
    driver: mqtt
    broker: main
    points:
      earth: &flag { topic: state, type: boolean }
      breaker: { <<: *flag, writable: true, command_topic: bay/breaker }
      disconnector: { <<: *flag, writable: true, command_topic: bay/disconnector }
  gas:
    driver: mqtt
    broker: main
    points: { running: *flag, setpoint: { topic: state, unit: MW, writable: true, command_topic: gas/set } }
  farm: { driver: mqtt, broker: main, points: { power: *kw, reactive_power: &kvar { topic: state, unit: kvar } } }
  mill:
    driver: mqtt
    broker: main
    points:
      power: *kw
      reactive_power: *kvar
      running: *flag
      setpoint: { <<: *kw, writable: true, command_topic: mill/set }
  rtu:
    driver: mqtt
    broker: main
    points:
      tie_closed: *flag
      tie_close: { <<: *flag, writable: true, command_topic: rtu/tie }
      fpi8: *flag
      earth8: *flag
      busbar: { topic: state, unit: kV }
      p1: *kw
      q1: *kvar
      i1: *amperes

limits:
  lobby.setpoint: { min: 16, max: 26, fallback: hold, writers: [operator, scada, "agent:comfort"] }
  gas.setpoint: { min: 0, max: 1.5, fallback: 0, writers: ["agent:dispatch"] }
  rtu.tie_close: { kind: action, writers: ["agent:healer"] }

schedules:
  office: { weekly: { mon-fri: ["08:00-18:00"] } }

zones:
  lobby: { temperature: lobby.temperature, heating: lobby.setpoint }
  store: { temperature: store.temperature, cooling: store.setpoint }
  server: { temperature: server.temperature, cooling: server.setpoint }

networks:
  town:
    case: town.m
    switches:
      tie: { branch: 8, state: rtu.tie_closed, command: rtu.tie_close, fault_indicator: rtu.fpi8 }

agents:
  comfort: { type: energy, config: { zones: [lobby] } }
  healer: { type: self-healing }
