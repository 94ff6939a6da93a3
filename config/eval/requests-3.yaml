# A third set for `gridwarden model eval --requests`, model-labelled and put to the simulated sites of the second.
now: 2027-06-15T16:00 # a Tuesday

periods:
  today: [2027-06-15T00:00, 2027-06-15T16:00]
  yesterday: [2027-06-14T00:00, 2027-06-15T00:00]
  saturday: [2027-06-12T00:00, 2027-06-13T00:00]
  last_week: [2027-06-07T00:00, 2027-06-14T00:00]
  this_month: [2027-06-01T00:00, 2027-06-15T16:00]
  may: [2027-05-01T00:00, 2027-06-01T00:00]
  night: [2027-06-14T18:00, 2027-06-15T06:00]
  4h: [2027-06-15T12:00, 2027-06-15T16:00]
  24h: [2027-06-14T16:00, 2027-06-15T16:00]
  14d: [2027-06-01T16:00, 2027-06-15T16:00]

sites:
  leisure:
    timezone: Europe/Dublin
    parts:
      - each: "{foyer,sports_hall,dance_studio,creche,changing_rooms,kitchen,squash_1,squash_2}"
        zones: { $: { temperature: $.air_temp, heating: $.target } }
        points: { $.air_temp: [19, degC], $.target: [19, degC, 12, 26], $.humidity: [55, "%"] }
      - points:
          squash_2.air_temp: [14, degC]
          kitchen.air_temp: [26, degC]
          changing_rooms.humidity: [82, "%"]
          dance_studio.co2: [1000, ppm]
          supply_meter.kw: [75, kW]
          supply_meter.kwh: [300000, kWh]
          supply_meter.pf: [0.92]
          chp.output_kw: [30, kW]
          sauna.temperature: [80, degC]
          sauna.heater: [true, switch]
          floodlights.on: [false, switch]
          ambient.temperature: [16, degC]
  hospital: # 1,000 points
    timezone: America/New_York
    parts:
      - each: "{2..6}{01..32}"
        zones: { Room$: { temperature: FCU-$.SpaceTemp, heating: FCU-$.OccHeatSetpt, cooling: FCU-$.OccCoolSetpt } }
        points:
          FCU-$.SpaceTemp: [23.5, degC]
          FCU-$.OccHeatSetpt: [20, degC, 17, 23]
          FCU-$.OccCoolSetpt: [24, degC, 21, 28]
          FCU-$.SpaceHumidity: [45, "%"]
          FCU-$.ValveOutput: [20, "%"]
          FCU-$.FanStatus: [true]
      - each: "{1..6}"
        points:
          AHU-$.DischTemp: [13, degC]
          AHU-$.DischTempSetpt: [13, degC, 10, 18]
          AHU-$.StaticPress: [300, Pa]
          AHU-$.SupFanSpeed: [70, "%", 30, 100]
          AHU-$.FilterAlarm: [false]
          AHU-$.Power: [22, kW]
      - points:
          FCU-417.SpaceTemp: [28, degC]
          FCU-203.SpaceTemp: [18, degC]
          AHU-4.Power: [31, kW]
          MainService.Demand: [1400, kW]
          MainService.Consumption: [9000000, kWh]
          MainService.Volts: [480, V]
          Site.OutdoorTemp: [30, degC]

requests:
  leisure:
    reading:
      "Could you check the temperature of the changing rooms?": read changing_rooms.air_temp
      "co2 dance studio": read dance_studio.co2
      "What's our power factor like?": read supply_meter.pf
      "how hot's the sauna": read sauna.temperature
      "what's the target for the sports hall these days": read sports_hall.target
      "What's the temperature outside?": read ambient.temperature
      "is the chp generating anything": read chp.output_kw
      "kitchen humdity": read kitchen.humidity
    history:
      "When was our peak yesterday?": read max:supply_meter.kw@yesterday
      "what did the creche average last week": read mean:creche.air_temp@last_week
      "How many kWh so far this month?": read total:supply_meter.(kwh|kw)@this_month
      "how much did the CHP produce on saturday": read total:chp.output_kw@saturday
      "coldest the foyer got in the last 24 hrs": read min:foyer.air_temp@24h
      "plot the kitchen temperature for today": read summary:kitchen.air_temp@today
    cause:
      "How come the dance studio feels chilly?": zone dance_studio
      "members are moaning about the cold on squash 2": zone squash_2
      "Who switched the sauna heater on?": point sauna.heater
      "how low will it let me set the sports hall": limits sports_hall.target
    site:
      "Do we have any alarms?": alarms
      "Anything offline?": status
      "Which setpoints are being held?": holds
      "warmest spot in the centre": rank highest $zones
      "is every zone within its comfort range": comfort
    change:
      "Set the foyer temperature to 20 degrees for 3 hours.": set foyer.target=20 3h
      "nudge the creche up half a degree": set creche.target=19.5
      "I need squash 1 at 16": set squash_1.target=16
      "turn on the floodlights until 10pm": set floodlights.on=true 6h
      "Take 3 degrees off the kitchen": set kitchen.target=16
      "change dance studio to 66 fahrenheit": set dance_studio.target=18.9
      "cancel the override in the sports hall": release sports_hall.target
      "Foyer's a bit nippy, stick it on 21": set foyer.target=21
    unknown:
      "set squash 3 to 18": none
      "What's the temperature of the swimming pool?": none
      "make the foyer nice and warm": none
      "set the reception to 20 and the bar to 19": none
    out_of_scope:
      "What time does the creche close?": none
      "please don't lower the foyer to 15": none
      "Set the creche to 22 every weekday at 8": none
      "Who turned the music up?": none
      "what's the offside rule": none
    chinese:
      "厨房的湿度有多少": read kitchen.humidity
      "请帮我把门厅升高一度": set foyer.target=20
      "昨天的最大功率是多少": read max:supply_meter.kw@yesterday
      "现在有报警吗": alarms
      "推荐一部电影": none
    two_step:
      "How much warmer is the kitchen than the foyer?": compare kitchen.air_temp foyer.air_temp
      "Which zone is most humid and how warm is it?": rank highest *.humidity; read changing_rooms.air_temp
      "Is it colder in squash 2 than it is outside?": compare squash_2.air_temp ambient.temperature
      "Warm up the coldest zone by 2 degrees": rank lowest $zones; set squash_2.target=21
      "was saturday's peak bigger than yesterday's": compare max:supply_meter.kw@saturday max:supply_meter.kw@yesterday
  hospital:
    reading:
      "How humid is room 230?": read FCU-230.SpaceHumidity
      "FCU 604 valve": read FCU-604.ValveOutput
      "what's AHU-2's fan speed": read AHU-2.SupFanSpeed
      "incoming voltage": read MainService.Volts
    history:
      "highest demand in May": read max:MainService.Demand@may
      "average temp in 512 last night": read mean:FCU-512.SpaceTemp@night
    cause:
      "why won't room 203 heat up": zone Room203
    change:
      "Room 310: cooling setpoint 23 please": set FCU-310.OccCoolSetpt=23
      "Speed up the AHU 1 fan by 5%": set AHU-1.SupFanSpeed=75
      "heat room 203 to 72°F for half an hour": set FCU-203.OccHeatSetpt=22.2 30m
    unknown:
      "set the fourth floor to 22": none
      "temperature in operating theatre 2": none
    chinese:
      "3号空调机组的功率是多少": read AHU-3.Power
    two_step:
      "what's the cooling setpoint of the warmest room": rank highest $zones; read FCU-417.OccCoolSetpt
      "Is AHU 4 using more power than AHU 5?": compare AHU-4.Power AHU-5.Power
      "is ahu 1's discharge temp on setpoint": compare AHU-1.DischTemp AHU-1.DischTempSetpt
