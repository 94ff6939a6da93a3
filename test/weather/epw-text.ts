/** 27 and 28 February, six hours behind UTC. The hour that ends at H has H.5 °C and 10 H W/m². */
export function epwText() {
  const rows = Array.from({ length: 48 }, (_, index) => {
    const [day, hour] = [27 + Math.floor(index / 24), (index % 24) + 1];
    return `1999,2,${day},${hour},0,?,${hour}.5,0,60,1e5,0,0,0,${10 * hour},0,0,0,0,0,0,180,2.5,0,0\n`;
  });
  return `LOCATION,Town,IL,USA,Made up,0,42,-88,-6.0,200\nDATA PERIODS,1,1,Data,Sunday,2/27,2/28\n${rows.join('')}`;
}
