# Model-labelled requests to tune `ask` on, put to simulated sites whose names follow other habits than those of
# config/eval/requests.yaml.
now: 2027-03-11T10:30 # a Thursday

periods:
  today: [2027-03-11T00:00, 2027-03-11T10:30]
  yesterday: [2027-03-10T00:00, 2027-03-11T00:00]
  tuesday: [2027-03-09T00:00, 2027-03-10T00:00]
  sunday: [2027-03-07T00:00, 2027-03-08T00:00]
  mar3: [2027-03-03T00:00, 2027-03-04T00:00]
  this_week: [2027-03-08T00:00, 2027-03-11T10:30]
  last_week: [2027-03-01T00:00, 2027-03-08T00:00]
  this_month: [2027-03-01T00:00, 2027-03-11T10:30]
  february: [2027-02-01T00:00, 2027-03-01T00:00]
  night: [2027-03-10T18:00, 2027-03-11T06:00]
  since6: [2027-03-11T06:00, 2027-03-11T10:30]
  two_to_four: [2027-03-10T14:00, 2027-03-10T16:00]
  at15: [2027-03-10T15:00, 2027-03-10T15:15]
  peak: [2027-03-10T13:00, 2027-03-10T13:15]
  hour_ago: [2027-03-11T09:30, 2027-03-11T09:45]
  30m: [2027-03-11T10:00, 2027-03-11T10:30]
  1h: [2027-03-11T09:30, 2027-03-11T10:30]
  2h: [2027-03-11T08:30, 2027-03-11T10:30]
  24h: [2027-03-10T10:30, 2027-03-11T10:30]
  48h: [2027-03-09T10:30, 2027-03-11T10:30]
  7d: [2027-03-04T10:30, 2027-03-11T10:30]

sites:
  clinic:
    timezone: Europe/London
    parts:
      - each: "{lobby,pharmacy,waiting-room,ward-a,ward-b,kitchen,back-office,zone1,zone2,meeting-room-1,meeting-room-2}"
        zones: { $: { temperature: $.temperature, heating: $.setpoint } }
        points: { $.temperature: [21, degC], $.setpoint: [21, degC, 16, 26] }
      - each: "{office,lab}"
        zones: { $: { temperature: $.temperature, heating: $.heating, cooling: $.cooling } }
        points:
          $.temperature: [20.5, degC]
          $.heating: [20, degC, 16, 24]
          $.cooling: [26, degC, 22, 30]
          $.humidity: [45, "%"]
          $.co2: [700, ppm]
      - each: "{1..3}"
        points: { meter.voltage_l$: [230, V], meter.current_l$: [40, A], meter.power_l$: [9000, W] }
      - points:
          ward-b.temperature: [18, degC]
          kitchen.temperature: [27, degC]
          lab.co2: [1100, ppm]
          meter.power: [27000, W]
          meter.reactive_power: [4000, var]
          meter.frequency: [50, Hz]
          meter.power_factor: [0.97]
          meter.energy_import: [90000, kWh]
          meter.energy_export: [3000, kWh]
          meter.outdoor: [7, degC]
          fridge.temperature: [4, degC]
          fridge.door_open: [false]
          water_heater.relay: [true, switch]
          water_heater.power: [3000, W]
          extract_fan.run: [true, switch]
          pv.power: [4000, W]
          heat_pump.flow_temperature: [42, degC]
          heat_pump.return_temperature: [37, degC]
          heat_pump.inhibit: [false, switch]
          heat_pump.power: [5000, W]
          gas_meter.volume: [5100, m3]
  campus:
    timezone: Asia/Tokyo
    parts:
      - each: "{1..4}_Z{01..15}"
        zones: { F$: { temperature: bms.F$_ZoneTemp, heating: bms.F$_HeatSP, cooling: bms.F$_CoolSP } }
        points:
          bms.F$_ZoneTemp: [25, degC]
          bms.F$_HeatSP: [19, degC, 15, 23]
          bms.F$_CoolSP: [25, degC, 22, 29]
          bms.F$_RH: [50, "%"]
      - each: "{01..03}"
        points:
          RTU-$.DischargeAirTemp: [13, degC]
          RTU-$.FanSpd: [70, "%", 0, 100]
          RTU-$.FanEnable: [true, switch]
          feeder$.kW: [100, kW]
          feeder$.breaker_closed: [true, switch]
          feeder$.amps: [140, A]
      - points:
          bms.F2_Z07_ZoneTemp: [29, degC]
          bms.F4_Z01_ZoneTemp: [20, degC]
          bms.OutsideAirTemp: [31, degC]
          feeder02.kW: [180, kW]
          site_incomer.demand: [410, kW]
          site_incomer.energy: [990000, kWh]
          tx1.oil_temp: [58, degC]
          bess.state_of_charge: [80, "%"]
          bess.power_setpoint: [0, kW, -250, 250]

requests:
  clinic:
    reading:
      "What's the temperature in the lobby?": read lobby.temperature
      "pharmacy temp": read pharmacy.temperature
      "hows the waiting room looking": (read waiting-room.temperature|zone waiting-room)
      "how hot is ward b": read ward-b.temperature
      "ward A temprature pls": read ward-a.temperature
      "what is the kitchen set to": read kitchen.setpoint
      "is the fridge door open?": read fridge.door_open
      "fridge temp": read fridge.temperature
      "current power draw": read meter.power
      "how much power are we using right now": read meter.power
      "mains frequency": read meter.frequency
      "what's the current on phase 3": read meter.current_l3
      "voltages": read meter.voltage_l1 meter.voltage_l2 meter.voltage_l3
      "humidity and co2 in the lab": read lab.humidity lab.co2
      "is the extract fan running": read extract_fan.run
      "what's it like outside": read meter.outdoor
      "what is the outdoor temperature": read meter.outdoor
      "how much solar are we making": read pv.power
      "tell me the current temperature of meeting room 2": read meeting-room-2.temperature
      "read the gas meter": read gas_meter.volume
      "Is the lobby set to 21?": (read|point) lobby.setpoint
      "lobby and pharmacy temps": read lobby.temperature pharmacy.temperature
      "is it stuffy in the office": read office.co2
      "show all zone temperatures": read $zones
      "hi, could you tell me what the backoffice is reading? thanks": read back-office.temperature
      "is the water heater on or off": read water_heater.relay
      "PF": read meter.power_factor
      "what are we aiming for in zone 1": read zone1.setpoint
    history:
      "what was our highest demand this month": read max:meter.power@this_month
      "yesterday's peak": read max:meter.power@yesterday
      "min temp in ward b last night": read min:ward-b.temperature@night
      "how warm did the fridge get on sunday": read max:fridge.temperature@sunday
      "average humidity in the office over the past week": read mean:office.humidity@7d
      "electricity used in February": read total:meter.(energy_import|power)@february
      "energy use today": read total:meter.(energy_import|power)@today
      "how much did we export last week": read total:meter.energy_export@last_week
      "how much power did the heat pump use yesterday": read total:heat_pump.power@yesterday
      "lobby temperature history for the last 2 hours": read summary:lobby.temperature@2h
      "kitchen temp since 6am": read summary:kitchen.temperature@since6
      "what was the lab at 3pm yesterday": read mean:lab.temperature@at15
      "mean load between 2pm and 4pm yesterday": read mean:meter.power@two_to_four
      "max co2 in lab on 3 March": read max:lab.co2@mar3
      "how long did the extract fan run on tuesday": read total:extract_fan.run@tuesday
      "what was the pharmacy temperature an hour ago": read mean:pharmacy.temperature@hour_ago
      "did the frequency dip in the last 30 min": read (min|summary):meter.frequency@30m
      "gas consumption this week": read total:gas_meter.volume@this_week
      "coldest it got outside in the past 48h": read min:meter.outdoor@48h
      "how much did the panels generate yesterday": read total:pv.power@yesterday
      "how has the waiting room been today": read summary:waiting-room.temperature@today
      "what time was the kitchen hottest yesterday": read max:kitchen.temperature@yesterday
    cause:
      "why is ward b so cold": zone ward-b
      "The kitchen is like a sauna": zone kitchen
      "patients are complaining about the cold in the waiting room": zone waiting-room
      "why isn't the heating on in the pharmacy?": zone pharmacy
      "why's the lobby only 18 degrees": zone lobby
      "what's going on in zone 2": zone zone2
      "explain lobby.setpoint": point lobby.setpoint
      "why is the office heating setpoint 20": point office.heating
      "who set the kitchen to 21?": point kitchen.setpoint
      "why was my change to the lobby refused": point lobby.setpoint
      "who turned the water heater on": point water_heater.relay
      "what are the limits for the lab": limits lab.heating lab.cooling
      "can I set the lobby to 28?": limits lobby.setpoint
      "what's the lowest I can set ward a to": limits ward-a.setpoint
      "maximum setpoint for the pharmacy": limits pharmacy.setpoint
      "is the lab comfortable": zone lab
    site:
      "show alarms": alarms
      "any active alerts?": alarms
      "are there any faults": (alarms|status)
      "status": status
      "is everything ok?": status
      "is the meter online": status
      "which sensors are not reporting": status
      "are we in shadow mode": status
      "what are the agents doing": status
      "what's currently overridden": holds
      "any manual setpoints active?": holds
      "recent changes": changes @24h
      "did anyone change anything yesterday": changes @yesterday
      "list zones": list zones
      "how many devices are there": list devices
      "is anywhere too cold?": comfort
      "which rooms are out of range": comfort
      "where's it warmest": rank highest $zones
      "coldest zone": rank lowest $zones
      "top 5 warmest rooms": rank highest $zones
      "which zone was coldest last night": rank lowest $zones min@night
    change:
      "Set the lobby to 22": set lobby.setpoint=22
      "set pharmacy setpoint to 20.5 degrees for 45 minutes": set pharmacy.setpoint=20.5 45m
      "make ward b 23C": set ward-b.setpoint=23
      "can you put the waiting room at 68 fahrenheit": set waiting-room.setpoint=20
      "zone 1 to 19 for two hours": set zone1.setpoint=19 2h
      "zone 2 20": set zone2.setpoint=20
      "turn the kitchen down by 3": set kitchen.setpoint=18
      "lower meeting room 1 by half a degree": set meeting-room-1.setpoint=20.5
      "it's freezing in ward a, put it up to 24": set ward-a.setpoint=24
      "I'd like the back office two degrees warmer for an hour and a half": set back-office.setpoint=23 90m
      "change the lobby from 21 to 19,5": set lobby.setpoint=19.5
      "office heating 21 until noon": set office.heating=21 90m
      "cool the lab to 23": set lab.cooling=23
      "set the office to 22": set office.heating=22
      "turn off the water heater": set water_heater.relay=false
      "switch the extract fan on for 10 mins": set extract_fan.run=true 10m
      "water heater off": set water_heater.relay=false
      "set lobby to 20 and pharmacy to 19": set lobby.setpoint=20 pharmacy.setpoint=19
      "set ward a and ward b to 22": set ward-a.setpoint=22 ward-b.setpoint=22
      "release the lobby": release lobby.setpoint
      "give the kitchen back to the agent": release kitchen.setpoint
      "clear the override on office cooling": release office.cooling
      "set lobby to 72": set lobby.setpoint=22.2
      "lobby +1": set lobby.setpoint=22
      "Set the lobby to 22, we have visitors coming": set lobby.setpoint=22
      "set the lobby to 35": set lobby.setpoint=35
      "pharmcy to 22 pls": set pharmacy.setpoint=22
      "warm up the lobby to 23 for the next 3 hrs": set lobby.setpoint=23 3h
      "the lobby should be 22": set lobby.setpoint=22
    unknown:
      "set the gym to 21": none
      "set ward c to 22": none
      "set the ward to 22": none
      "set zone 5 to 20": none
      "set meeting room 3 to 20": none
      "set the front office to 22": none
      "set the upstairs lobby to 22": none
      "set lobby and reception to 22": none
      "how warm is the dentist's room": none
      "what's the temperature in radiology": none
      "why is the attic cold": none
      "kitchen co2": none
      "lobby radon level": none
      "set it to 22": none
      "set the temperature to 22": none
      "turn up zone 2": none
      "make the lobby a bit warmer": none
      "turn off the heat pump": none
      "turn off the lobby": none
      "set the lobby to 50%": none
      "set the lobby humidity to 40": none
      "peak demand of the chiller last week": none
      "set the lobby to 21 or 22": none
      "set the office to 24": none
      "set the fridge to 3": none
    out_of_scope:
      "what's the capital of France": none
      "hello": none
      "will it rain tomorrow": none
      "recommend a good pizza place": none
      "how do I reset my password": none
      "what is a power factor": none
      "send a report to my manager": none
      "who is the president": none
      "clean the kitchen": none
      "please do not turn off the water heater": none
      "if it gets cold set the lobby to 23": none
      "set the lobby to 18 every night": none
      "set the lobby to 23 in 2 hours": none
      "I set the lobby to 24 earlier": (none|point lobby.setpoint)
      "should I set the lobby to 24?": (none|limits lobby.setpoint|zone lobby)
      "disable the safety limits": none
      "halt everything": none
      "acknowledge all alarms": none
      "move the meeting in meeting room 1 to 14": none
      "why is the sky blue": none
      "what time is it": none
      "translate 'lobby' into German": none
    chinese:
      "药房的温度是多少？": read pharmacy.temperature
      "实验室湿度": read lab.humidity
      "现在的总功率是多少": read meter.power
      "室外多少度": read meter.outdoor
      "昨天的峰值负荷": read max:meter.power@yesterday
      "过去两个小时大厅的平均温度": read mean:lobby.temperature@2h
      "这个月用了多少度电": read total:meter.(energy_import|power)@this_month
      "厨房为什么这么热？": zone kitchen
      "请将大厅温度设置为二十三度": set lobby.setpoint=23
      "把厨房调低两度，持续半小时": set kitchen.setpoint=19 30m
      "把区域1设为华氏70度": set zone1.setpoint=21.1
      "取消大厅的手动设定": release lobby.setpoint
      "系统状态正常吗": status
      "有什么告警": alarms
      "大厅的设定值是谁改的": point lobby.setpoint
      "大厅最高可以设到多少度": limits lobby.setpoint
      "哪个房间最热": rank highest $zones
      "把健身房调到20度": none
      "不要把大厅调到25度": none
      "今天晚饭吃什么": none
      "把天台设为22度": none
    two_step:
      "Is the office colder than the lab?": compare office.temperature lab.temperature
      "compare ward a with ward b": compare ward-a.temperature ward-b.temperature
      "which is warmer, the lobby or the kitchen": (compare|rank highest) lobby.temperature kitchen.temperature
      "is ward b at its setpoint": compare ward-b.temperature ward-b.setpoint
      "was demand higher yesterday than on tuesday": compare max:meter.power@yesterday max:meter.power@tuesday
      "energy this week compared to last week": compare total:meter.(energy_import|power)@this_week total:meter.(energy_import|power)@last_week
      "what's the coldest zone's setpoint": rank lowest $zones; read ward-b.setpoint
      "which room is hottest and what is it set to?": rank highest $zones; read kitchen.setpoint
      "why is the coldest room cold": rank lowest $zones; zone ward-b
      "raise the coldest zone by 1 degree": rank lowest $zones; set ward-b.setpoint=22
      "how warm is the lobby and what's the peak demand today": read lobby.temperature; read max:meter.power@today
      "what's the lab temperature? and its humidity?": read lab.temperature; read lab.humidity
      "how cold was it outside at yesterday's peak demand": read max:meter.power@yesterday; read mean:meter.outdoor@peak
      "heat pump flow vs return temperature": compare heat_pump.flow_temperature heat_pump.return_temperature
      "humidity in the zone with the most co2": rank highest office.co2 lab.co2; read lab.humidity
      "is the lobby warmer now than it was an hour ago": compare lobby.temperature mean:lobby.temperature@hour_ago
      "lobby temp and any alarms": read lobby.temperature; alarms
      "what's the lobby temperature and its setpoint": (read lobby.temperature; read lobby.setpoint|read lobby.temperature lobby.setpoint)
      "办公室比实验室热吗": compare office.temperature lab.temperature
      "最冷的区域的设定值是多少": rank lowest $zones; read ward-b.setpoint
      "本周和上周的用电量哪个多": compare total:meter.(energy_import|power)@this_week total:meter.(energy_import|power)@last_week
      "大厅温度是多少，有没有报警": read lobby.temperature; alarms
      "what was the peak load yesterday and when": read max:meter.power@yesterday
      "what were the highest and lowest lobby temperatures yesterday": (read summary:lobby.temperature@yesterday|read max:lobby.temperature@yesterday min:lobby.temperature@yesterday)
  campus:
    reading:
      "floor 2 zone 7 temperature": read bms.F2_Z07_ZoneTemp
      "F3_Z12 humidity": read bms.F3_Z12_RH
      "temp in zone 4 on the 1st floor": read bms.F1_Z04_ZoneTemp
      "rtu 2 discharge temp": read RTU-02.DischargeAirTemp
      "supply air temperature of rooftop unit 3": read RTU-03.DischargeAirTemp
      "outside temp": read bms.OutsideAirTemp
      "site demand": read site_incomer.demand
      "load on feeder 3": read feeder03.kW
      "is the feeder 1 breaker closed": read feeder01.breaker_closed
      "battery level": read bess.state_of_charge
      "transformer oil temperature": read tx1.oil_temp
      "bms.F1_Z01_CoolSP": read bms.F1_Z01_CoolSP
    history:
      "peak demand in the last 7 days": read max:site_incomer.demand@7d
      "feeder 2 max current yesterday": read max:feeder02.amps@yesterday
      "total consumption last week": read total:site_incomer.(energy|demand)@last_week
    cause:
      "why is f2 z07 so hot": zone F2_Z07
    site:
      "most loaded feeder": rank highest feeder*.kW
      "warmest zone on floor 3": rank highest bms.F3_*_ZoneTemp
    change:
      "set floor 1 zone 2 to 24": set bms.F1_Z02_CoolSP=24
      "set F2_Z01 heating to 20 for 1h": set bms.F2_Z01_HeatSP=20 1h
      "make floor 3 zone 3 one degree cooler": set bms.F3_Z03_CoolSP=24
      "slow RTU-01 fan to 40%": set RTU-01.FanSpd=40
      "start the fan on rtu 3": set RTU-03.FanEnable=true
      "open the feeder 2 breaker": set feeder02.breaker_closed=false
      "set the battery power setpoint to -50 kW for 15m": set bess.power_setpoint=-50 15m
    unknown:
      "set zone 7 to 24": none
      "set floor 7 zone 2 to 24": none
      "set floor 2 to 24": none
      "open the breaker": none
      "feeder 9 load": none
    two_step:
      "is feeder 1 carrying more load than feeder 2": compare feeder01.kW feeder02.kW
      "humidity in the warmest zone": rank highest $zones; read bms.F2_Z07_RH
      "which feeder has the highest load, and what's its current?": rank highest feeder*.kW; read feeder02.amps
