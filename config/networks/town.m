function mpc = town
% A made-up 11 kV network: two feeders from one substation, two open ties and two engines. Loads are at their peak.
mpc.version = '2';
mpc.baseMVA = 10;

% bus type Pd Qd Gs Bs area Vm Va baseKV zone Vmax Vmin
mpc.bus = [
  1 3 0    0    0 0 1 1.02 0 11 1 1.06 0.94;
  2 1 0.9  0.3  0 0 1 1    0 11 1 1.06 0.94;
  3 1 0.5  0.15 0 0 1 1    0 11 1 1.06 0.94;
  4 1 0.7  0.25 0 0 1 1    0 11 1 1.06 0.94;
  5 1 0.6  0.2  0 0 1 1    0 11 1 1.06 0.94;
  6 1 1.1  0.4  0 0 1 1    0 11 1 1.06 0.94;
  7 1 0.8  0.25 0 0 1 1    0 11 1 1.06 0.94;
  8 1 0.4  0.1  0 0 1 1    0 11 1 1.06 0.94;
];
mpc.bus_name = { 'Substation'; 'Works'; 'School'; 'Market'; 'Harbour'; 'Dairy'; 'Estate'; 'Farms' };

% bus Pg Qg Qmax Qmin Vg mBase status Pmax Pmin
mpc.gen = [
  1 0 0 8 -8 1.02 10 1 10  0;
  6 0 0 0  0 1    10 1 1.5 0;
  7 0 0 0  0 1    10 1 1   0;
];

% from to r x b rateA rateB rateC ratio angle status angmin angmax
mpc.branch = [
  1 2 0.025 0.030 0 6 0 0 0 0 1 -360 360;
  2 3 0.035 0.035 0 4 0 0 0 0 1 -360 360;
  3 4 0.040 0.035 0 4 0 0 0 0 1 -360 360;
  4 5 0.045 0.030 0 3 0 0 0 0 1 -360 360;
  1 6 0.020 0.030 0 6 0 0 0 0 1 -360 360;
  6 7 0.035 0.035 0 4 0 0 0 0 1 -360 360;
  7 8 0.050 0.040 0 3 0 0 0 0 1 -360 360;
  8 5 0.055 0.040 0 3 0 0 0 0 0 -360 360;
  7 4 0.060 0.045 0 2 0 0 0 0 0 -360 360;
];

% The grid, a gas engine and a biogas engine: cost per hour as c2 c1 c0, with the output in MW.
mpc.gencost = [
  2 0 0 3 0  90 0;
  2 0 0 3 15 60 0;
  2 0 0 3 10 45 0;
];
