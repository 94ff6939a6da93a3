# Four agents on a SIMULATED 11 kV network, which docs/grid-agents.md explains.
# "node scripts/mock-exchange.ts" is the simulated exchange that the trader bids into.
site: { id: town, timezone: UTC }
mode: live
data_dir: ./data

devices:
  sim: { driver: feeder, case: networks/town.m, daily_swing: 0.4 }
  exchange: { driver: market, url: "http://127.0.0.1:8099", max_mw: 1, every: 5s }

networks:
  town:
    case: networks/town.m
    generators:
      grid: { row: 1, power: sim.generator1_power }
      gas: { row: 2, power: sim.generator2_power, setpoint: sim.generator2_setpoint }

limits:
  sim.generator2_setpoint: { min: 0, max: 1.5, fallback: 0, writers: [operator, "agent:dispatch"] }
  sim.generator3_setpoint: { min: 0, max: 1, fallback: 0, writers: [operator, "agent:trader"] }
  exchange.bid: { kind: action, writers: ["agent:trader"] }
  # The simulator's own control. Set it to 2 to overload the transformer.
  sim.load_scale: { min: 0, max: 2, fallback: 1 }

agents:
  dispatch:
    type: dispatch
    config:
      network_id: town
      load: sim.load
      generators:
        - { name: grid, pmax_mw: 10, cost_per_mwh: 90 }
        - { name: gas, pmax_mw: 1.5, cost_per_mwh: 60, cost_per_mw2h: 15, ramp_mw_per_min: 0.5 }

  health:
    type: operation
    config:
      equipment:
        t1:
          transformer: { point: sim.generator1_power, rated_load: 5, ambient_c: 25 }
          gases_ppm: { h2: 60, ch4: 40, c2h4: 20, c2h2: 0 }
        b1:
          breaker: { operations: 8400, rated_operations: 10000 }

  planner:
    type: planning
    config:
      network_id: town
      years: 20
      growth_percent: 4
      options: # each with a larger infeed
        - name: new cable to the Market
          cost: 650000
          build: [{ from: 1, to: 4, r_pu: 0.04, x_pu: 0.05, rating_mva: 6 }]
          supply: [{ generator: 1, pmax_mw: 16 }]
        - name: capacitor at the Harbour
          cost: 280000
          capacitors: [{ bus: 5, mvar: 0.8 }]
          supply: [{ generator: 1, pmax_mw: 16 }]

  trader:
    type: trading
    config:
      market_endpoint: exchange
      strategy: marginal_cost
      max_bid_mw: 1
      generators:
        - { name: biogas, pmax_mw: 1, cost_per_mwh: 45, cost_per_mw2h: 15, setpoint: sim.generator3_setpoint }
