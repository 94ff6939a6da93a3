# A second set for `gridwarden model eval --requests`, model-labelled and put to simulated sites. Its names
# are in no tuning set. docs/ask.md explains the format.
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
      "How warm is the crèche at the moment?": read creche.air_temp
      "sports hall humidity pls": read sports_hall.humidity
      "has the sauna heater been left on": (read|point) sauna.heater
      "what's the CHP putting out": read chp.output_kw
      "What have we got the foyer set at?": read foyer.target
      "temprature in the dance studo": read dance_studio.air_temp
      "what's the building pulling off the mains": read supply_meter.kw
      "squash court 1 temp": read squash_1.air_temp
      "Floodlights on or off?": read floodlights.on
    history:
      "Biggest load we saw last week?": read max:supply_meter.kw@last_week
      "how much electricity did we get through in May": read total:supply_meter.(kwh|kw)@may
      "How low did the sports hall fall last night": read min:sports_hall.air_temp@night
      "mean humidity in the changing rooms over the last 14 days": read mean:changing_rooms.humidity@14d
      "what's the sauna been doing for the past four hours": read summary:sauna.temperature@4h
      "how long were the floodlights on on Saturday": read total:floodlights.on@saturday
    cause:
      "Why is squash 2 so cold?": zone squash_2
      "The chef says the kitchen is unbearable": zone kitchen
      "who's put the creche on 19": point creche.target
      "What's the highest I'm able to set the foyer?": limits foyer.target
    site:
      "Any alarms up?": alarms
      "Is everything communicating?": status
      "what's been left in manual": holds
      "which area is the dampest": rank highest *.humidity
      "Have there been any changes today?": changes @today
    change:
      "Put the creche up to 22, please": set creche.target=22
      "dance studio down 2 degrees for 90 minutes": set dance_studio.target=17 90m
      "Set the sports hall to 61°F until 6pm": set sports_hall.target=16.1 2h
      "floodlights on for 2 hrs": set floodlights.on=true 2h
      "Switch the sauna heater off.": set sauna.heater=false
      "they're shivering in squash 2 - raise it to 18": set squash_2.target=18
      "Hand the foyer back to the schedule": release foyer.target
      "could the changing rooms go up by one degree": set changing_rooms.target=20
    unknown:
      "set squash to 17": none
      "Set the yoga studio to 21": none
      "how hot is the steam room": none
      "turn the creche up a bit": none
      "set the sauna to 90": none
    out_of_scope:
      "Don't switch the floodlights on": none
      "book squash 1 for 7": none
      "Turn the floodlights on when it gets dark": none
      "who's on duty tonight": none
      "how many calories does squash burn": none
      "Are we supposed to turn the sauna heater off?": (none|read sauna.heater|point sauna.heater)
    chinese:
      "厨房现在温度多高？": read kitchen.air_temp
      "把厨房设定温度降到17度": set kitchen.target=17
      "上周用了多少度电？": read total:supply_meter.(kwh|kw)@last_week
      "门厅为什么不暖和": zone foyer
      "请把图书馆调到22度": none
    two_step:
      "Is squash 1 any warmer than squash 2?": compare squash_1.air_temp squash_2.air_temp
      "What's the coldest area, and what is it meant to be?": rank lowest $zones; read squash_2.target
      "Is the creche hitting its target?": compare creche.air_temp creche.target
      "Did we use more energy on Saturday or yesterday?": compare total:supply_meter.(kwh|kw)@saturday total:supply_meter.(kwh|kw)@yesterday
      "how humid is the warmest zone": rank highest $zones; read kitchen.humidity
      "厨房比门厅热几度": compare kitchen.air_temp foyer.air_temp
  hospital:
    reading:
      "room 512 temp": read FCU-512.SpaceTemp
      "What's the cooling setpoint for 308?": read FCU-308.OccCoolSetpt
      "is the fan running in room 621": read FCU-621.FanStatus
      "AHU 3 discharge temperature": read AHU-3.DischTemp
      "static pressure on air handler five": read AHU-5.StaticPress
      "how hot is it outdoors in fahrenheit": read Site.OutdoorTemp
      "current demand": read MainService.Demand
    history:
      "peak demand this month": read max:MainService.Demand@this_month
      "How warm did 417 get yesterday?": read max:FCU-417.SpaceTemp@yesterday
      "ahu 2 energy last week": read total:AHU-2.Power@last_week
    cause:
      "Patient in room 417 is sweating, why's it so hot in there?": zone Room417
      "what's the allowed range for AHU-1's fan speed": limits AHU-1.SupFanSpeed
    site:
      "Which room is the coldest?": rank lowest $zones
      "are any rooms outside the comfort range": comfort
    change:
      "Set room 417 cooling to 72F for 4 hours": set FCU-417.OccCoolSetpt=22.2 4h
      "raise the heating in rm 203 by 2": set FCU-203.OccHeatSetpt=22
      "AHU-6 supply fan to 85%": set AHU-6.SupFanSpeed=85
      "lower the discharge setpoint on ahu 2 to 12": set AHU-2.DischTempSetpt=12
      "release room 305": release FCU-305.OccHeatSetpt FCU-305.OccCoolSetpt
    unknown:
      "set room 733 to 22": none
      "Set the ICU to 21": none
      "slow the supply fan to 50%": none
    chinese:
      "417房间的温度是多少": read FCU-417.SpaceTemp
      "把203房间的制热设定调到21度，保持一个小时": set FCU-203.OccHeatSetpt=21 1h
    two_step:
      "Which AHU draws the most power, and what's its fan speed?": rank highest AHU-*.Power; read AHU-4.SupFanSpeed
      "is 417 hotter than 418": compare FCU-417.SpaceTemp FCU-418.SpaceTemp
      "Why is the hottest room so hot?": rank highest $zones; zone Room417
      "Was the peak higher yesterday than today?": compare max:MainService.Demand@yesterday max:MainService.Demand@today
