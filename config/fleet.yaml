# An orchestrator of three sites. docs/fleets.md has the lines that each site needs, and fleet.acl the broker's.
site: { id: hub, timezone: Europe/Berlin }
mode: shadow # it shares caps out and records them, and sends none until this says live

brokers:
  main: { url: "mqtt://127.0.0.1:1883", username: hub }

devices: # each is named by its site's id; max_kw is the most that it can draw, and stands for "no cap"
  north: { driver: gateway, broker: main, max_kw: 250 }
  south: { driver: gateway, broker: main, max_kw: 250 }
  depot: { driver: gateway, broker: main, max_kw: 80 }

limits: # with manual_hold at 0s, a site that restarts is asked again at once
  "*.cap": { min: 60, max: 250, fallback: 250, manual_hold: 0s, writers: [operator, "agent:fleet"] }
  depot.cap: { min: 20, max: 80, fallback: 80, manual_hold: 0s, writers: [operator, "agent:fleet"] }

schedules:
  peak: { weekly: { mon-fri: ["17:00-20:00"] } }

agents:
  fleet:
    type: orchestrator
    every: 5m
    config: { sites: [north, south, depot], cap_kw: 400, during: peak }
