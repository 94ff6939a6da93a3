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
    mixed:
      "How's the temp in the pharmacy doing?": (read pharmacy.temperature|zone pharmacy|read summary:pharmacy.temperature@24h)
      "what's ward A at right now": read ward-a.temperature
      "Quick check: fridge temp OK?": read fridge.temperature
      "are we exporting": (read meter.energy_export|read meter.power)
      "what's L1 doing": read meter.(voltage_l1 meter.current_l1 meter.power_l1|power_l1)
      "three phase currents please": read meter.current_l1 meter.current_l2 meter.current_l3
      "what's the power on each phase": read meter.power_l1 meter.power_l2 meter.power_l3
      "kvar?": read meter.reactive_power
      "meter reading": (read meter.energy_import|read meter.*)
      "Is the PV generating": read pv.power
      "is the heat pump running": read heat_pump.(power|inhibit)
      "how hard is the heat pump working": read heat_pump.power
      "lab RH%": read lab.humidity
      "what is the cooling set point of the office": read office.cooling
      "what's the lab's heating setpoint at the minute": read lab.heating
      "Temperature in Zone #1?": read zone1.temperature
      "zone-2 temp": read zone2.temperature
      "temperature of zones 1 and 2": read zone1.temperature zone2.temperature
      "Are the wards warm enough": (comfort|read ward-a.temperature ward-b.temperature)
      "how many kWh have we imported this week": read total:meter.energy_import@this_week
      "What was the highest temperature recorded in the kitchen in the last 24 hours?": read max:kitchen.temperature@24h
      "has the fridge gone over 8 degrees this week": read (max|summary):fridge.temperature@this_week
      "On Tuesday, what was the average load?": read mean:meter.power@tuesday
      "minimum voltage on L2 last week": read min:meter.voltage_l2@last_week
      "how much gas last month": read total:gas_meter.volume@february
      "demand over the past seven days": read (summary|max):meter.power@7d
      "what was the peak between monday and wednesday": read max:meter.power@2027-03-08T00:00/2027-03-11T00:00
      "peak on march 3rd": read max:meter.power@mar3
      "worst co2 in the office yesterday": read max:office.co2@yesterday
      "what was it like in the waiting room at 9 this morning": read mean:waiting-room.temperature@2027-03-11T09:00/2027-03-11T09:15
      "when did the lobby last reach 22": (read max:lobby.temperature@24h|none)
      "The nurses in ward B are cold, any idea why?": zone ward-b
      "why does the kitchen keep getting hot": zone kitchen
      "Why is it only 18 in ward b when it's set to 21?": zone ward-b
      "Why is the heating off in the lab": (zone lab|point lab.heating)
      "what happened to the lobby setpoint": (point lobby.setpoint|changes lobby.setpoint @24h)
      "who overrode the water heater": point water_heater.relay
      "how long is the lobby held for": (point lobby.setpoint|holds)
      "Is the lobby in manual?": (point lobby.setpoint|holds)
      "how far can I turn the kitchen down": limits kitchen.setpoint
      "what values can the office cooling take": limits office.cooling
      "any alarms overnight?": alarms
      "any problems this morning": (status|alarms)
      "is the lab thermostat online": status
      "are there any stale points": status
      "what mode are we in": status
      "which zones need heating": comfort
      "which zones are below setpoint": comfort
      "Which rooms are below 19 degrees?": (comfort|rank lowest $zones)
      "where's the highest co2": rank highest office.co2 lab.co2
      "three coldest rooms": rank lowest $zones
      "which phase has the most current": rank highest meter.current_l*
      "what's using the most power": rank highest water_heater.power pv.power heat_pump.power
      "Please set Ward A's temperature to 22.5 degrees Celsius for the next two hours": set ward-a.setpoint=22.5 2h
      "turn the pharmacy thermostat down to 19": set pharmacy.setpoint=19
      "zone one down two": set zone1.setpoint=19
      "up the lobby by 1": set lobby.setpoint=22
      "lobby setpoint -> 20": set lobby.setpoint=20
      "Put the waiting room on 23 for an hour would you": set waiting-room.setpoint=23 1h
      "drop the lab's cooling setpoint to 24 till 4pm": set lab.cooling=24 330m
      "set meeting room one to 70 degrees F": set meeting-room-1.setpoint=21.1
      "Can we get the kitchen down to 19 for a couple of hours?": set kitchen.setpoint=19 2h
      "it's too hot in zone 2, cool it down by 2 degrees": set zone2.setpoint=19
      "I'm cold in the back office, add a degree": set back-office.setpoint=22
      "extract fan off for half an hour": set extract_fan.run=false 30m
      "turn the water heater back on": set water_heater.relay=true
      "set the lobby back to 21": set lobby.setpoint=21
      "Release the hold on zone 2": release zone2.setpoint
      "lobby override off": release lobby.setpoint
      "turn off the override in the kitchen": release kitchen.setpoint
      "end the boost in ward a": release ward-a.setpoint
      "resume the schedule in the pharmacy": release pharmacy.setpoint
      "switch the water heater to auto": release water_heater.relay
      "turn off the hold on the water heater": release water_heater.relay
      "turn off manual control of the extract fan": release extract_fan.run
      "stop the override on the extract fan": release extract_fan.run
      "release all overrides": none
      "heat ward b up to 23 degrees": set ward-b.setpoint=23
      "set the heating in the lab at 21": set lab.heating=21
      "lobby should be 2 degrees lower": set lobby.setpoint=19
      "lobby needs to be 22": set lobby.setpoint=22
      "the lobby needs to go up by 2": set lobby.setpoint=23
      "the lobby should not be 25": none
      "the water heater should be off": (none|set water_heater.relay=false|point water_heater.relay)
      "water heater is off": (none|point water_heater.relay|read water_heater.relay)
      "water heater still on": (none|point water_heater.relay|read water_heater.relay)
      "extract fan switched off": (none|point extract_fan.run|read extract_fan.run)
      "set the lobby to 22?": (set lobby.setpoint=22|none)
      "lobby set to 22": (set lobby.setpoint=22|none)
      "let me know if the lobby is 22": (none|read lobby.temperature)
      "get me the lobby at 10": (none|read lobby.temperature)
      "keep an eye on the water heater": (none|read water_heater.relay water_heater.power)
      "hold on, what's the lobby at": read lobby.temperature
      "put the lobby temperature on a graph": read summary:lobby.temperature@24h
      "run a report on the water heater": (none|read water_heater.relay water_heater.power)
      "try the water heater": none
      "power on the water heater?": (none|read water_heater.power|set water_heater.relay=true)
      "water heater power": read water_heater.power
      "update me on the extract fan": read extract_fan.run
      "get the state on the extract fan": read extract_fan.run
      "bring up zone 2": (none|read zone2.temperature)
      "bring up meeting room 2 for 3 days": (none|read summary:meeting-room-2.temperature@2027-03-08T10:30/2027-03-11T10:30)
      "lobby temperature 24h": read summary:lobby.temperature@24h
      "lobby temperature at 10": (none|read mean:lobby.temperature@2027-03-11T10:00/2027-03-11T10:15|read lobby.temperature)
      "lobby last 20": none
      "give me the lobby temp to 1 decimal": (none|read lobby.temperature)
      "Which is colder right now, ward A or ward B, and by how many degrees?": (compare|rank lowest) ward-a.temperature ward-b.temperature
      "Was yesterday's peak lower than Tuesday's?": compare max:meter.power@yesterday max:meter.power@tuesday
      "is the heat pump using more than the water heater": compare heat_pump.power water_heater.power
      "How does the lab compare to the office": compare lab.temperature office.temperature
      "what's the setpoint in whichever room is coldest": rank lowest $zones; read ward-b.setpoint
      "Tell me which zone is hottest and who last changed it": rank highest $zones; point kitchen.setpoint
      "How many degrees is ward b short of its target?": compare ward-b.temperature ward-b.setpoint
      "Are we generating more than we're using?": compare pv.power meter.power
      "has consumption gone up since last week": (compare total:meter.energy_import@this_week total:meter.energy_import@last_week|none)
      "is the lobby colder than outside? if so why": compare lobby.temperature meter.outdoor; zone lobby
      "Give me the lab temp and tell me if there are alarms": read lab.temperature; alarms
      "Of the lobby, kitchen and pharmacy, which is warmest?": rank highest lobby.temperature kitchen.temperature pharmacy.temperature
      "average temperature yesterday in the coldest zone": rank lowest $zones; read mean:ward-b.temperature@yesterday
      "一号会议室温度多少": read meeting-room-1.temperature
      "区域2的温度": read zone2.temperature
      "办公室二氧化碳浓度高吗": read office.co2
      "药房比厨房冷多少": compare pharmacy.temperature kitchen.temperature
      "把候诊室调暖和一点，23度": (set waiting-room.setpoint=23|none)
      "热水器关掉半小时": set water_heater.relay=false 30m
      "请把2号会议室的温度设定为20摄氏度，时长1小时": set meeting-room-2.setpoint=20 1h
      "办公室制冷温度改到25": set office.cooling=25
      "这周的最高负荷出现在什么时候": read max:meter.power@this_week
      "上个月用电多少": read total:meter.energy_import@february
      "今天的用电量比昨天多吗": compare total:meter.energy_import@today total:meter.energy_import@yesterday
      "最热的房间是哪个，设定值多少": rank highest $zones; read kitchen.setpoint
      "系统运行是否正常": status
      "查看最近的操作记录": changes @24h
      "大厅温度上限是多少": limits lobby.setpoint
      "为什么实验室这么热呢": zone lab
      "大厅温度怎么样": (read lobby.temperature|zone lobby)
      "功率因数是多少": read meter.power_factor
      "大厅不用调到25度": none
      "大厅已经调到25度了": (none|point lobby.setpoint|read lobby.setpoint|zone lobby)
      "刚才把大厅调到了25度": (none|point lobby.setpoint|read lobby.setpoint|zone lobby)
      "要不要把大厅调到25度": (none|limits lobby.setpoint)
      "大厅现在25度": (none|zone lobby|read lobby.temperature)
      "大厅有25度": (none|zone lobby|read lobby.temperature)
      "是否把大厅调到25度": (none|read lobby.setpoint|limits lobby.setpoint)
      "大厅温度降到18度了": (none|zone lobby|read lobby.temperature)
      "一小时后把大厅调到22度": none
      "把大厅调到22度吗？": (none|set lobby.setpoint=22)
      "热水器开着吗": read water_heater.relay
      "热水器没关": (none|point water_heater.relay|read water_heater.relay)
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
