/** All that a model can buy besides electricity, with the name that its meters have. */
export const FUELS = {
  natural_gas: 'NaturalGas',
  propane: 'Propane',
  fuel_oil_1: 'FuelOilNo1',
  fuel_oil_2: 'FuelOilNo2',
  diesel: 'Diesel',
  gasoline: 'Gasoline',
  coal: 'Coal',
  other_fuel_1: 'OtherFuel1',
  other_fuel_2: 'OtherFuel2',
  district_heating_water: 'DistrictHeatingWater',
  district_heating_steam: 'DistrictHeatingSteam',
  district_cooling: 'DistrictCooling',
};

export type Fuel = keyof typeof FUELS;
