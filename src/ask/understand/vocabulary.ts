// What engineers call things. The same table reads a point's name and a request, so that the two meet.
import { wordsOf } from '../../language/zones.ts';

function list(text: string): Set<string> {
  return new Set(text.trim().split(/\s+/));
}

/** Entries read `meaning: word word`, and a meaning may be several words. */
function table(text: string): Map<string, string[]> {
  return new Map(
    text.split(';').flatMap((entry) => {
      const [meaning = '', words = ''] = entry.split(':');
      return [...list(words)].map((word): [string, string[]] => [word, [...list(meaning)]]);
    }),
  );
}

const PHRASES: [RegExp, string][] = Object.entries({
  'set ?(?:point|pt)s?': 'setpoint',
  'air handl(?:er|ing unit)s?': 'ahu',
  'fan coils?(?: units?)?': 'fcu',
  'roof ?top units?': 'rtu',
  'heat pumps?': 'heatpump',
  'power factor|cos phi': 'pf',
  'co 2|carbon dioxide|air quality': 'co2',
  'state of charge|charge level': 'soc',
  'chilled water': 'chw',
  '(?:domestic )?hot water': 'dhw',
  'relative humidity': 'humidity',
  'differential pressure|pressure drop': 'dp',
  'air ?con(?:ditioning|ditioner)?|a c': 'cooling',
  'kilowatt hours?': 'kwh',
  'electric vehicles?|car(?= charg)': 'ev',
  '(?:f|fl|flr|lvl|level|storey)(?= \\d)': 'floor',
  '(?:l|ph)(?= [123]\\b)': 'phase',
  '(?:z|zn)(?= \\d)': 'zone',
  'ground floor': 'ground',
  'ch(?= \\d)': 'chiller',
  '(?:tx|tr)(?= \\d)': 'transformer',
  'load(?:ed|ing)(?! (?:bay|dock|area))': 'load',
  'buffer tank': 'buffer',
  'sub ?meters?': 'meter',
  'base ?load': 'load',
  'car ?park|parking(?: lot)?': 'parking',
  '(?:solar|pv) panels?|panels(?= generat| produc| mak)': 'solar',
  'battery (?:level|percentage)': 'battery charge',
  importing: 'demand',
  'cool(?= setpoint| sp\\b| stpt)': 'cooling',
  'diff press(?:ure)?': 'dp',
  'start stop|on off': 'onoff',
  'dry bulb': 'air temperature',
  'switch ?board': 'meter',
  'the air(?= in| like)': 'co2',
  'cap(?= bank)': 'capacitor',
}).map(([pattern, word]) => [new RegExp(`\\b(?:${pattern})\\b`, 'g'), word]);

/** These must be found in a point for it to be meant, even at a site that has no such word. */
export const TERMS = table(`
  temperature: temperature temp tmp; setpoint: setpoint sp stpt spt setp setpt target; heating: heating htg heater;
  cooling: cooling clg; humidity: humidity rh humid hum; co2: co2 ppm; occupancy: occupancy occupied occ presence headcount;
  power: power kw mw watt wattage kilowatt pwr demand load; energy: energy kwh mwh wh; voltage: voltage volt;
  current: amp ampere amperage; frequency: frequency freq hz hertz; pf: pf; soc: soc; pressure: pressure press;
  dp pressure: dp; speed: speed spd rpm; air flow: airflow cfm; flow: flow flowrate; damper: damper dmpr; valve: valve vlv;
  fan: fan blower; light: light lighting lamp ltg; supply: supply leaving discharge sup outlet; return: return entering ret inlet;
  supply air temperature: sat dat; return air temperature: rat; mixed air temperature: mat; outdoor air temperature: oat;
  supply air: sa da; return air: ra; mixed air: ma; supply fan: sf saf; return fan: rf raf; exhaust fan: ef;
  exhaust: exhaust extract exh; mixed: mixed; chw pump: chwp; dhw pump: hwp; compressor: compressor comp cmp; condenser: condenser cond; evaporator: evaporator evap;
 chw supply temperature: chwst; chw return temperature: chwrt; dhw supply temperature: hwst; illuminance: illuminance lux;
  zone temperature: znt; outdoor air: oa; outdoor: outdoor outdoors outside ambient external exterior ext;
  solar: solar pv photovoltaic; battery: battery batt bess; zone: zone zn room rm space area; phase: phase; floor: floor;
  ahu: ahu; vav: vav; fcu: fcu; rtu: rtu; chiller: chiller; boiler: boiler blr; pump: pump pmp; heatpump: heatpump hp ashp;
  generator: generator genset gen; transformer: transformer xfmr trafo; breaker: breaker cb; feeder: feeder fdr; ev: ev evse;
  charger: charger; inverter: inverter inv; filter: filter; chw: chw; dhw: dhw; gas: gas; wind: wind; reactive: reactive kvar;
  apparent: apparent kva; export: export exported exporting; noise: noise; tank: tank; door: door; window: window; blind: blind;
  north: north; south: south; east: east; west: west; upstairs: upstairs; downstairs: downstairs; basement: basement;
  kitchen: kitchen; garage: garage; pool: pool; warehouse: warehouse; lobby: lobby; office: office; lab: lab laboratory;
  dock: dock; gym: gym gymnasium; meeting: meeting mtg; conference: conference conf; library: library; canteen: canteen`);

/** These narrow the choice of a point where they can, and are let go where they cannot. */
export const HINTS = table(`
  temperature: warm warmer warmest cold colder coldest hot hotter hottest cool cooler coolest chilly chillier chilliest
    freezing boiling baking sweltering degree celsius fahrenheit roasting toasty;
  heating: heat; cooling: ac; illuminance: bright dark; dimmer: dim; humidity: damp dampest wettest muggy moisture dry driest; co2: stuffy stuffiest;
  occupancy: anyone anybody people empty busy busiest vacant unoccupied; wind: windy; speed: fast fastest vfd vsd;
  usage: usage use used using consumption consume consumed consuming electricity electric electrical elec carrying draw drawing drew pull pulling
    burn burned burnt generation generated generate generating produce produced producing production output yield making;
  main: main mains utility grid site incomer incoming intake building whole overall facility total; import: import imported;
  soc: full charged charge; setpoint: setting; thermostat: thermostat tstat stat trv; meter: meter mtr; current: current;
  position: position pos; percent: percent pct; state: state running run enable enabled started relay switch cmd command onoff;
  outdoor: weather; air: air; water: water; sensor: sensor; static: static`);

/** What a unit says that a point measures. */
export const QUANTITIES = table(`
  temperature: degC degF K; power: W kW MW; energy: Wh kWh MWh; voltage: V kV; current: A mA kA; frequency: Hz;
  co2: ppm; pressure: Pa kPa hPa bar mbar psi inH2O inWC; reactive power: var kvar Mvar; apparent power: VA kVA MVA; speed: rpm;
  flow: L/s l/s L/min l/min m3/h m3/s gpm; air flow: cfm CFM; humidity: %RH %rh; illuminance: lx lux`);

/** Words that are part of a name only beside the word that they stand beside in it, as in `back_office`. */
export const FILLERS = list(`
  a an the this that these those it its i me my we us our you your they them their he she there here s t d ll ve re m
  is are was were be been being am do does did done has have had can could would will shall should may might must isn aren
  wasn doesn didn don won hasn haven isnt arent wasnt doesnt didnt dont wont cant whats hows wheres whos im ive
  what which who whom whose when where why how in on at of for to from by with without into onto about over under up down
  off out back as than then and or but so if not no yes also too very just still again yet now right please pls plz thanks
  thank thx hi hello hey ok okay any all each every some much many more less most least both either other same get got
  gets give tell show see know let lets like want need make put go goes went gone come keep kept take bring look looks
  check find say says said seem seems feel feels think ever during since until between across around per vs versus`);

/** Everyday words, which need not name anything. A word that is in none of these tables may be an unknown name. */
export const EVERYDAY = list(`
  set change adjust raise lower increase decrease reduce drop bump boost nudge knock turn dial crank push cut trim cap limit
  hold start stop kill shut open close disable release cancel clear remove undo revert reset restore resume return auto
  automatic normal default schedule override manual hand control lease write alter modify touch move leave try force
  value reading read level number figure data info detail point device unit thing everything anything something nothing
  status health healthy fine good bad well wrong problem issue fault trouble error alarm alert warning trip offline online
  dead stale comms communication connection system gateway plant agent mode active comfort comfortable uncomfortable band
  high higher highest low lowest max maximum min minimum peak top bottom average avg mean typical usual sum trend history
  graph plot chart summary log audit record range allow bound big bigger biggest small smaller smallest large larger largest
  best worst better worse great greater greatest compare comparison difference diff delta gap spread far apart above below
  versus against relative equal match reach rank list name latest last past previous recent next today tonight yesterday
  tomorrow morning afternoon evening night overnight week weekend month year day hour hr minute second time moment ago
  monday tuesday wednesday thursday friday saturday sunday january february march april june july august september october
  november december noon midnight present live actual real instant quick quickly rn atm asap bit little lot enough quite
  rather really pretty kind sort way idea reason cause because explain help mate sir folks guys team staff tenant occupant
  user person complaint someone work happen sit stand stay steady stable fall fell rise rose hit spike dip swing long short
  inside indoor indoors internal own new old exact about approx roughly else anywhere somewhere one ones left available
  while after before through throughout within near cheers kindly sure maybe rest maintain whichever condition attention line everyone everybody spot place overview equipment expire entire whether gimme wanna u ur`);

/** What an order may say beside its names, its value and its time. */
export const OF_ORDERS = list(`
  set change adjust raise lower increase decrease reduce drop bump boost nudge knock turn switch dial crank push put make
  bring take cut trim keep hold limit cap curtail start stop kill shut shutdown open close enable disable activate deactivate
  fire trip run write force override give add move ramp slow speed lift maintain pop stick try update alter modify control get go leave reset have
  release cancel clear remove undo revert restore resume hand manual lease agent usual
  up down higher faster slower more less plus minus on off true false back again to at by in of for from into over and
  a an the this that it its s them their there my our me us i we you d all every each both everywhere be should need want like
  please pls plz thanks thank thx cheers mate ok okay just now right away asap immediately temporarily manually
  next about around exactly only another extra further value point level instead also then so let bit little if possible can could`);

export function singular(word: string): string {
  return word.length > 3 && !/(?:ss|us|is)$/.test(word) ? word.replace(/ies$/, 'y').replace(/s$/, '') : word;
}

/** The words of a name or a phrase, with each term that is written as several made one. */
export function termsOf(text: string): string[] {
  const joined = PHRASES.reduce((rest, [pattern, word]) => rest.replace(pattern, word), wordsOf(text).join(' '));
  return joined.split(' ').filter(Boolean);
}

export function lookUp<Found>(word: string, find: (form: string) => Found | undefined): Found | undefined {
  return find(word) || find(singular(word));
}

export function meaningOf(word: string): string[] {
  return lookUp(word, (form) => TERMS.get(form) ?? HINTS.get(form)) ?? [singular(word)];
}

export function isKnownWord(word: string): boolean {
  return lookUp(word, (form) => [TERMS, HINTS, FILLERS, EVERYDAY].some((words) => words.has(form))) === true;
}
