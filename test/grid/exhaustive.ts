// Searches that try everything, with a power flow of their own. They share no code with src/grid.

/** The ladder method on a tree of `{bus, parent, r, x}`, parents first, fed at 1 pu from bus 0. */
export function ladder({ buses, baseMva }, tree) {
  const column = (value) => new Float64Array(buses.length).fill(value);
  const [re, im, ire, iim] = [column(1), column(0), column(0), column(0)];
  for (let round = 0; round < 100; round++) {
    for (const { bus } of tree) {
      const scale = baseMva * (re[bus] ** 2 + im[bus] ** 2);
      ire[bus] = (buses[bus].loadMw * re[bus] + buses[bus].loadMvar * im[bus]) / scale;
      iim[bus] = (buses[bus].loadMw * im[bus] - buses[bus].loadMvar * re[bus]) / scale;
    }
    for (let at = tree.length - 1; at >= 0; at--) {
      ire[tree[at].parent] += ire[tree[at].bus];
      iim[tree[at].parent] += iim[tree[at].bus];
    }
    let [moved, lowest, losses] = [0, 1, 0];
    for (const { bus, parent, r, x } of tree) {
      const next = re[parent] - r * ire[bus] + x * iim[bus];
      moved = Math.max(moved, Math.abs(next - re[bus]));
      re[bus] = next;
      im[bus] = im[parent] - r * iim[bus] - x * ire[bus];
      lowest = Math.min(lowest, re[bus] ** 2 + im[bus] ** 2);
      losses += r * (ire[bus] ** 2 + iim[bus] ** 2);
    }
    if (moved < 1e-8 || lowest < 0.5) return { lowest: Math.sqrt(lowest), lossesMw: losses * baseMva };
  }
  return { lowest: 0, lossesMw: Infinity };
}

/** Calls `visit` on every tree from bus 0 that avoids `dead`, but for those that grow from one where it says no. */
function everyTree({ buses, branches }, dead, visit) {
  const exits = buses.map((_, parent) =>
    branches.flatMap(({ from, to, r, x }) =>
      from === parent || to === parent ? { bus: from + to - parent, parent, r, x } : [],
    ),
  );
  const taken = buses.map((_, bus) => bus === 0 || dead.includes(bus));
  const tree = [];
  function reach(edges) {
    const seen = [...taken];
    const found = [];
    const queue = [...edges];
    for (const { bus } of queue) {
      if (seen[bus]) continue;
      seen[bus] = true;
      found.push(bus);
      queue.push(...exits[bus]);
    }
    return found;
  }
  function grow(edges) {
    if (!visit(tree, () => reach(edges))) return;
    for (const [at, edge] of edges.entries()) {
      if (taken[edge.bus]) continue;
      taken[edge.bus] = true;
      tree.push(edge);
      grow([...edges.slice(at + 1), ...exits[edge.bus].filter(({ bus }) => !taken[bus])]);
      tree.pop();
      taken[edge.bus] = false;
    }
  }
  grow(exits[0]);
}

/** The most load that a tree supplies at 0.90 pu or more, if that is over `floorMw`. More load never lifts a voltage. */
export function mostLoad(network, dead, floorMw = 0) {
  const loadOf = (buses) => buses.reduce((sum, bus) => sum + network.buses[bus].loadMw, 0);
  let best = floorMw;
  everyTree(network, dead, (tree, reach) => {
    const load = loadOf(tree.map(({ bus }) => bus));
    if (load + loadOf(reach()) <= best + 1e-9 || ladder(network, tree).lowest < 0.9) return false;
    best = Math.max(best, load);
    return true;
  });
  return best;
}

export function leastLosses(network) {
  const others = network.buses.length - 1;
  let best = Infinity;
  everyTree(network, [], (tree, reach) => {
    if (tree.length === others) best = Math.min(best, ladder(network, tree).lossesMw);
    return tree.length + reach().length === others;
  });
  return best;
}
