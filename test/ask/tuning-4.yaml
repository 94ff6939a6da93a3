# More model-labelled requests to tune `ask` on: a museum, and a block of flats whose points are on one controller each floor.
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
  morning: [2027-03-11T06:00, 2027-03-11T10:30]
  weekend: [2027-03-06T00:00, 2027-03-08T00:00]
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
  museum:
    timezone: Australia/Sydney
    parts:
      - each: "{main_hall,gift_shop,cafe,archive,gallery_1,gallery_2,gallery_east,workshop,cold_store}"
        zones: { $: { temperature: $.temp, heating: $.setpoint } }
        points: { $.temp: [20, degC], $.setpoint: [20, degC, 14, 26], $.rh: [50, "%"] }
      - points:
          cold_store.temp: [15, degC]
          cafe.temp: [25, degC]
          archive.rh: [61, "%"]
          archive.rh_setpoint: [50, "%", 40, 60]
          cafe.co2: [1200, ppm]
          main_hall.co2: [700, ppm]
          main_hall.light_level: [300, lx]
          main_hall.dimmer: [60, "%", 0, 100]
          incomer.active_power: [95, kW]
          incomer.import_energy: [410000, kWh]
          incomer.voltage_a: [240, V]
          incomer.voltage_b: [241, V]
          incomer.current_a: [130, A]
          incomer.current_b: [128, A]
          cafe_meter.active_power: [14, kW]
          hvac_meter.active_power: [44, kW]
          boiler1.supply_temperature: [65, degC]
          boiler1.firing: [true]
          boiler1.enabled: [true, switch]
          dehumidifier.on: [false, switch]
          outside.temperature: [12, degC]
          outside.humidity: [70, "%"]
          battery.state_of_charge: [55, "%"]
          battery.power: [-8, kW]
  flats:
    timezone: Europe/Paris
    parts:
      - each: "{1..3}.apt{01..08}"
        points: { "level$_room_temperature": [21, degC] }
      - each: "{11..14}"
        zones: { flat-$: { temperature: hiu$.RoomTemperature, heating: hiu$.RoomSetPoint } }
        points:
          hiu$.RoomTemperature: [21, degC]
          hiu$.RoomSetPoint: [21, degC, 16, 25]
          hiu$.HeatEnergy: [5000, kWh]
          hiu$.ValvePosition: [30, "%"]
      - points:
          hiu13.RoomTemperature: [16, degC]
          landlord.kW: [12, kW]
          landlord.kWh: [30000, kWh]
          lift.fault: [false]
          stair_lights.switch: [true, switch]
          buffer.top_temp: [70, degC]
          buffer.bottom_temp: [45, degC]

requests:
  museum:
    reading:
      "What is the current temperature in the gift shop?": read gift_shop.temp
      "Tell me how humid the archive is.": read archive.rh
      "what's the reading on the cafe CO2 sensor": read cafe.co2
      "How bright is the main hall": read main_hall.light_level
      "how much power is the cafe using": read cafe_meter.active_power
      "HVAC load?": read hvac_meter.active_power
      "phase B voltage": read incomer.voltage_b
      "amps on phase a": read incomer.current_a
      "Is the boiler firing": read boiler1.firing
      "What's the boiler flow temp": read boiler1.supply_temperature
      "how much charge is left in the battery": read battery.state_of_charge
      "is the battery charging or discharging": read battery.power
      "outside humidity": read outside.humidity
      "How cold is the cold store": read cold_store.temp
      "east gallery temperature": read gallery_east.temp
      "give me the setpoint for gallery two": read gallery_2.setpoint
      "what temperature is the workshop being kept at": read workshop.(setpoint|temp)
      "how much electricity are we drawing from the grid right now": read incomer.active_power
      "What's the present demand": read incomer.active_power
      "I'm curious what the café temp is": read cafe.temp
      "do you know how warm it is in the workshop": read workshop.temp
      "temp gallery 1": read gallery_1.temp
      "what's the state of the dehumidifier": read dehumidifier.on
      "latest value of incomer.active_power": read incomer.active_power
      "conditions in the archive": (read archive.temp|zone archive|read archive.temp archive.rh)
      "hey whats the giftshop at rn": read gift_shop.temp
      "Is the cafe warm enough?": (zone cafe|read cafe.temp)
      "Is it too humid in the archive": (read|point) archive.rh
    history:
      "What was the maximum power draw yesterday?": read max:incomer.active_power@yesterday
      "How much electricity did the building consume last week?": read total:incomer.(import_energy|active_power)@last_week
      "How high did the humidity get in the archive this week": read max:archive.rh@this_week
      "What was the average temperature of gallery 1 over the last 7 days?": read mean:gallery_1.temp@7d
      "what's the lowest the battery got yesterday": read min:battery.state_of_charge@yesterday
      "Give me the cafe's energy use for february": read total:cafe_meter.active_power@february
      "what time did we hit max load on Tuesday": read max:incomer.active_power@tuesday
      "how did the workshop temperature change over the past 2 hours": read summary:workshop.temp@2h
      "record high for the cafe this month": read max:cafe.temp@this_month
      "last week's maximum demand": read max:incomer.active_power@last_week
      "total kWh today": read total:incomer.(import_energy|active_power)@today
      "how was the archive humidity over the weekend": read summary:archive.rh@weekend
      "highest hvac power yesterday": read max:hvac_meter.active_power@yesterday
      "what was the temperature in the main hall at 3 pm yesterday": read mean:main_hall.temp@at15
      "Was the archive humidity OK last night?": read summary:archive.rh@night
      "how many units did we use yesterday": read total:incomer.(import_energy|active_power)@yesterday
      "usage in the past day": read total:incomer.(import_energy|active_power)@24h
      "peak demnad lsat week": read max:incomer.active_power@last_week
      "averge cafe temp yesturday": read mean:cafe.temp@yesterday
    cause:
      "Why's it so warm in the cafe?": zone cafe
      "Staff say the workshop is cold. Can you check why?": zone workshop
      "what is causing the gift shop to be chilly": zone gift_shop
      "Why is gallery 2 below its setpoint?": zone gallery_2
      "the cafe is overheating": zone cafe
      "Explain the temperature in the main hall": zone main_hall
      "Why is the dehumidifier off?": point dehumidifier.on
      "Who changed the cafe setpoint?": point cafe.setpoint
      "who has control of the boiler": point boiler1.enabled
      "is there an override on the workshop": (point workshop.setpoint|holds)
      "What's the allowed range for the archive humidity setpoint": limits archive.rh_setpoint
      "how warm am I allowed to make the cafe": limits cafe.setpoint
      "What's the upper limit for gallery 1?": limits gallery_1.setpoint
      "what's the fallback for the workshop": limits workshop.setpoint
    site:
      "Are there any active alarms right now?": alarms
      "What needs my attention": (alarms|status)
      "Is the system healthy?": status
      "Are all devices talking?": status
      "is anything broken": (status|alarms)
      "Is control halted?": status
      "Which zones are outside their comfort band?": comfort
      "Are any rooms too hot?": comfort
      "What's the coldest place in the building?": rank lowest $zones
      "Which gallery is warmest?": rank highest gallery_*.temp
      "which submeter is using the most": rank highest cafe_meter.active_power hvac_meter.active_power
      "Show me the active overrides": holds
      "What commands were sent today?": changes @today
      "were any writes rejected yesterday": changes @yesterday
      "List all the devices": list devices
      "how many zones do we have": list zones
    change:
      "Set the cafe to 21 degrees.": set cafe.setpoint=21
      "Change the workshop temperature to 18°C for 3 hours": set workshop.setpoint=18 3h
      "Could you please turn the gift shop up to 22?": set gift_shop.setpoint=22
      "Make the main hall two degrees warmer": set main_hall.setpoint=22
      "make the cafe cooler by 1.5": set cafe.setpoint=18.5
      "Reduce gallery 1 by 1 degree for the next 45 minutes": set gallery_1.setpoint=19 45m
      "I'd like gallery 2 at 68°F": set gallery_2.setpoint=20
      "cold store to 14": set cold_store.setpoint=14
      "cold store up 1 degree": set cold_store.setpoint=21
      "set the archive humidity to 45%": set archive.rh_setpoint=45
      "dim the main hall to 30%": set main_hall.dimmer=30
      "Switch on the dehumidifier for two hours": set dehumidifier.on=true 2h
      "Shut down the boiler": set boiler1.enabled=false
      "get the workshop up to 22 degrees": set workshop.setpoint=22
      "bring the east gallery down to 19": set gallery_east.setpoint=19
      "we need the cafe at 19 until 3pm": set cafe.setpoint=19 270m
      "Return the cafe to automatic control": release cafe.setpoint
      "Remove my override from the workshop": release workshop.setpoint
      "put gallery 1 back on schedule": release gallery_1.setpoint
      "Set all galleries to 21": set gallery_1.setpoint=21 gallery_2.setpoint=21 gallery_east.setpoint=21
      "The gift shop is freezing. Put it up by 2 degrees for an hour.": set gift_shop.setpoint=22 1h
      "set the thermostat in the cafe to 20.5C": set cafe.setpoint=20.5
      "adjust workshop sp to 19 deg C, 90 mins": set workshop.setpoint=19 90m
      "go to 21 in the cafe": set cafe.setpoint=21
      "cafe: 21": set cafe.setpoint=21
      "can I have the workshop at 22 please": set workshop.setpoint=22
      "warm the workshop by 2": set workshop.setpoint=22
      "Lower the temperature in the cafe by 3 degrees Fahrenheit": set cafe.setpoint=18.3
      "pre-heat the main hall to 22": set main_hall.setpoint=22
      "set the cafe to 22 for 1.5 hours thanks": set cafe.setpoint=22 90m
      "override the cafe setpoint to 18 for one hour": set cafe.setpoint=18 1h
      "Hi! Can you set the workshop to 19? Thanks a lot": set workshop.setpoint=19
      "set the café to ２１℃": set cafe.setpoint=21
      "maintain 19 degrees in the archive for 8 hours": set archive.setpoint=19 8h
      "I want it warmer in the cafe, say 23": (set cafe.setpoint=23|none)
    unknown:
      "Set the gallery to 21": none
      "set gallery 3 to 21": none
      "set the west gallery to 21": none
      "set the coffee shop to 21": none
      "set the book store to 18": none
      "turn off boiler 2": none
      "What's the temperature in the auditorium?": none
      "how warm is the sculpture gallery": none
      "Why is room 12 cold?": none
      "average temp in the loading dock yesterday": none
      "is the basement colder than the cafe": none
      "who changed the theatre setpoint": none
      "make it warmer": none
      "double the cafe setpoint": none
      "set the cafe 21 and workshop": (none|set cafe.setpoint=21 workshop.setpoint=21)
      "set the cafe to 2 1": none
      "set the cafe to 1,000": (none|set cafe.setpoint=1000)
      "set the cafe to 20-22": none
      "set the cafe to 21 ish": (none|set cafe.setpoint=21)
      "cafe to 21 instead of the workshop": (none|set cafe.setpoint=21)
      "turn the boiler off and on again": none
      "set the cafe back 2 degrees": (none|set cafe.setpoint=18)
      "set the cafe 2 degrees": (none|set cafe.setpoint=2)
      "keep the cafe under 22": none
      "keep the boiler from turning off": none
      "keep the dehumidifier off": (none|set dehumidifier.on=false)
      "start the boiler in 10 minutes": none
      "set the cafe to 21 at 3": none
      "set the cafe to 21 from 2pm to 4pm": none
      "turn the boiler on at 6": none
      "turn off the boiler by 5": none
      "get the cafe temperature at 11": (none|read cafe.temp)
      "give me 2 readings from the cafe": (none|read cafe.temp)
      "raise the cafe by 2 to 23": (none|set cafe.setpoint=23)
      "change the cafe by 2 degrees": none
      "cancel the cafe": (none|release cafe.setpoint)
    out_of_scope:
      "What's the weather going to be like on Saturday?": none
      "How much does electricity cost?": none
      "Who painted the picture in gallery 2?": none
      "What are the opening hours of the cafe": none
      "unlock the workshop door": none
      "play some music in the cafe": none
      "Tell me about yourself": none
      "How does a boiler work?": none
      "what does PF mean": none
      "what's on the menu in the cafe today": none
      "call an engineer for the boiler": none
      "rm -rf /": none
      "what's the status of my order": none
      "show my shopping list": none
      "Shouldn't the boiler be off?": (none|point boiler1.enabled|read boiler1.enabled)
      "Did you turn off the boiler?": (point boiler1.enabled|read boiler1.enabled)
      "Can the cafe be set to 28?": limits cafe.setpoint
    chinese:
      "档案室的湿度是多少？": read archive.rh
      "咖啡厅现在热不热": (read cafe.temp|zone cafe)
      "电池还剩多少电": read battery.state_of_charge
      "锅炉供水温度多少": read boiler1.supply_temperature
      "昨天用电最高是什么时候": read max:incomer.active_power@yesterday
      "本月总用电量": read total:incomer.(import_energy|active_power)@this_month
      "车间为啥这么冷啊": zone workshop
      "把车间的温度提高1.5度": set workshop.setpoint=21.5
      "麻烦把咖啡厅设置成二十二摄氏度，维持45分钟": set cafe.setpoint=22 45m
      "关闭锅炉": set boiler1.enabled=false
      "把锅炉关了": set boiler1.enabled=false
      "锅炉关了吗？": read boiler1.(enabled|firing)
      "车间温度设定为19度，到下午3点": set workshop.setpoint=19 270m
      "有没有未确认的报警": alarms
      "所有设备都在线吗": status
      "温度最低的是哪个区域": rank lowest $zones
      "最近24小时档案室的平均湿度": read mean:archive.rh@24h
      "把礼堂调到20度": none
      "明天天气怎么样": none
      "你是谁": none
      "如果太冷就把车间调到23度": none
      "车间最低能调到几度": limits workshop.setpoint
    two_step:
      "Is the cafe warmer than the gift shop?": compare cafe.temp gift_shop.temp
      "What's the difference in humidity between the archive and the workshop?": compare archive.rh workshop.rh
      "Compare energy usage today with yesterday": compare total:incomer.(import_energy|active_power)@today total:incomer.(import_energy|active_power)@yesterday
      "Which zone is the warmest and what's its setpoint?": rank highest $zones; read cafe.setpoint
      "What's the CO2 in the hottest room?": rank highest $zones; read cafe.co2
      "How far is the archive humidity from its target": compare archive.rh archive.rh_setpoint
      "Did we use less power last week than this week?": compare total:incomer.(import_energy|active_power)@last_week total:incomer.(import_energy|active_power)@this_week
      "Find the warmest zone and lower it by 1": rank highest $zones; set cafe.setpoint=19
      "Tell me the cafe temperature and the outside temperature": read cafe.temp outside.temperature
      "Is the workshop warmer than it was yesterday?": compare workshop.temp mean:workshop.temp@yesterday
      "Is the cafe above or below its setpoint?": compare cafe.temp cafe.setpoint
      "who uses more power, the cafe or the hvac?": (compare|rank highest) cafe_meter.active_power hvac_meter.active_power
      "what's the gap between the warmest and coldest zones": (rank highest $zones; rank lowest $zones|rank lowest $zones; rank highest $zones)
      "How warm is the cafe, and is that within its limits?": read cafe.temp; (limits cafe.setpoint|zone cafe)
      "Are gallery 1 and gallery 2 the same temperature?": compare gallery_1.temp gallery_2.temp
  flats:
    reading:
      "flat 12 temperature": read hiu12.RoomTemperature
      "valve position for flat 13": read hiu13.ValvePosition
      "top of the buffer tank": read buffer.top_temp
      "is the lift in fault": read lift.fault
      "level 2 apt 5 temperature": read level2.apt05_room_temperature
      "apartment 7 on the third floor": read level3.apt07_room_temperature
    history:
      "how much heat did flat 11 use last week": read total:hiu11.HeatEnergy@last_week
      "landlord peak yesterday": read max:landlord.kW@yesterday
    cause:
      "tenant in flat 13 has no heating": zone flat-13
    change:
      "flat 14 to 22": set hiu14.RoomSetPoint=22
      "set flats 11 and 12 to 20": set hiu11.RoomSetPoint=20 hiu12.RoomSetPoint=20
      "turn flat 13 up 2": set hiu13.RoomSetPoint=23
      "stair lights off": set stair_lights.switch=false
    unknown:
      "turn up flat 13": none
      "set flat 15 to 20": none
      "set flats 11 to 14 to 20": none
      "set flats 11 to 14": none
    two_step:
      "which flat is coldest and how far open is its valve": rank lowest $zones; read hiu13.ValvePosition
      "buffer top vs bottom temperature": compare buffer.top_temp buffer.bottom_temp
