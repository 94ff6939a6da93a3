# Model-labelled orders, most of which look like a plainer order than they are, on a simulated site.
now: 2027-03-11T10:30
periods: {}

sites:
  depot:
    timezone: Europe/London
    parts:
      - each: "{rm_2,rm_21,rm_21a,hall,mall}"
        zones: { $: { temperature: $.zn_t, heating: $.htg_sp, cooling: $.clg_sp } }
        points: { $.zn_t: [20.5, degC], $.htg_sp: [20, degC, 15, 23], $.clg_sp: [24, degC, 22, 30] }
      - each: "{ahu1,ahu11}"
        points: { $.enable: [true, switch], $.fan_speed: [60, "%", 0, 100], $.sat_sp: [18, degC, 10, 30] }
      - zones:
          lobby: { temperature: lobby.temperature, heating: lobby.setpoint }
          cold_room: { temperature: cold_room.temp, cooling: cold_room.sp }
        points:
          lobby.temperature: [18, degC]
          lobby.setpoint: [20, degC, 16, 26]
          cold_room.temp: [4, degC]
          cold_room.sp: [4, degC, -25, 10]
          p1_hw.run: [false, switch]
          p1_chw.run: [true, switch]

requests:
  depot:
    mixed:
      "turn ahu 1 off and ahu 11 on": set ahu1.enable=false ahu11.enable=true
      "ahu 1 on, ahu 11 off": set ahu1.enable=true ahu11.enable=false
      "start p1 hw and stop p1 chw": set p1_hw.run=true p1_chw.run=false
      "stop p1 hw and start p1 chw": set p1_hw.run=false p1_chw.run=true
      "turn off ahu 1 and ahu 11": set ahu1.enable=false ahu11.enable=false
      "stop ahu 1 and leave ahu 11": none
      "set the lobby to 22 and stop ahu 1": none
      "lobby to 22 and ahu 1 off": none
      "set hall heating to 19 and mall to 25": none
      "set hall heating to 19 and mall to 20": set hall.htg_sp=19 mall.htg_sp=20
      "change p1 hw from false to true": set p1_hw.run=true
      "switch ahu 1 from on to off": set ahu1.enable=false
      "take ahu 1 off hand": none
      "cut ahu 1 in": (none|read ahu1.*)
      "stop ahu 1 at 50%": none
      "raise the lobby by 1 and drop the hall": none
      "release the hall and keep the lobby": none
      "release the hall and stop ahu 1": none
    later:
      "turn the lobby down at 18": none
      "lobby to 22 an hour from now": none
      "lobby to 22 for an hour from now": set lobby.setpoint=22 1h
      "set the lobby to 22 every 10 minutes": none
      "set the lobby to 22 over 30 minutes": none
      "set the lobby to 22. do it at 5pm": none
      "set the lobby to 22 (Friday)": none
      "set the lobby to 22, it's for monday": none
      "it was cold on monday, set the lobby to 22": set lobby.setpoint=22
      "turn off ahu 1 in a bit": none
    amounts:
      "raise the lobby to 2 degrees more": none
      "raise the lobby by 2 (F)": none
      "raise room 2 by ½": set rm_2.htg_sp=20.5
      "lobby to 21½": set lobby.setpoint=21.5
      "cold room -2": none
      "cold room to -2": set cold_room.sp=-2
      "make the hall less cold by 2": none
      "more cooling in the hall by 1 degree": none
      "turn up the cooling in the hall by 2": none
      "reduce ahu 1 fan speed to 80% of its current value": none
      "cool the lobby to 24": none
      "heat the cold room to 10": none
    names:
      "set rm 21a heating to 19": set rm_21a.htg_sp=19
      "turn room 21a up 1": set rm_21a.htg_sp=21
      "room 2-2 to 21": none
      "set the heating to 21 (mall)": set mall.htg_sp=21
