"""Answers a JSON list of requests on standard input with pandapower. It reads each case itself."""

import json
import logging
import re
import sys
import time
import warnings

import numpy as np
import pandapower as pp
from pandapower.converter.pypower.from_ppc import from_ppc
from pandapower.estimation import estimate

logging.disable(logging.CRITICAL)
warnings.simplefilter("ignore")

SIDES = {"line": ("from", "to"), "trafo": ("hv", "lv")}


def read(text):
    code = re.sub(r"%.*", "", text)
    case = {"version": "2", "baseMVA": float(re.search(r"mpc\.baseMVA = ([\d.]+)", code)[1])}
    for name in ("bus", "gen", "branch", "gencost"):
        rows = re.search(rf"mpc\.{name} = \[(.*?)\]", code, re.S)[1].split(";")
        case[name] = np.array([row.split() for row in rows if row.strip()], dtype=float)
    if "Vbase" in code:
        case["branch"][:, 2:4] /= case["bus"][0, 9] ** 2 / case["baseMVA"]
        case["bus"][:, 2:4] /= 1e3
    # With one voltage level the converter keeps each tap at the from end, which is the case's model.
    case["bus"][:, 9] = 100
    return case


def elements(net, table):
    return [(kind, int(index)) for index, kind in net._from_ppc_lookups[table].itertuples(index=False)]


def state(buses):
    return {key: [None if np.isnan(v) else v for v in buses[key]] for key in ("vm_pu", "va_degree")}


def solve(net, **options):
    pp.runpp(net, trafo_model="pi", calculate_voltage_angles=True, max_iteration=30, **options)


def flow(net, case, reactive_limits=False):
    solve(net, enforce_q_lims=reactive_limits, tolerance_mva=1e-10)
    return state(net.res_bus)


def outages(net):
    """Takes each branch and generator out in turn. pandapower has no flow without its reference."""
    for table, name in (("branch", "branch"), ("gen", "generator")):
        for row, (kind, index) in enumerate(elements(net, table), 1):
            if kind != "ext_grid" and net[kind].at[index, "in_service"]:
                net[kind].at[index, "in_service"] = False
                yield f"{name} {row}"
                net[kind].at[index, "in_service"] = True


def contingencies(net, case):
    def mva(kind, index):
        own = net[f"res_{kind}"].loc[index]
        return max(np.hypot(own[f"p_{side}_mw"], own[f"q_{side}_mvar"]) for side in SIDES[kind])

    solve(net)
    served = net.res_load.p_mw.sum()
    found = {}
    for outage in outages(net):
        try:
            solve(net)
        except pp.LoadflowNotConverged:
            found[outage] = None
            continue
        vm = net.res_bus.vm_pu
        rated = enumerate(zip(elements(net, "branch"), case["branch"][:, 5]), 1)
        violations = [f"overload {row}" for row, (own, rating) in rated if 0 < rating < mva(*own)]
        violations += [f"undervoltage {bus}" for bus in vm.index[vm < net.bus.min_vm_pu - 1e-6]]
        violations += [f"overvoltage {bus}" for bus in vm.index[vm > net.bus.max_vm_pu + 1e-6]]
        found[outage] = {"violations": sorted(violations), "lost": served - net.res_load.p_mw.sum()}
    return found


def prices(net, case):
    pp.rundcopp(net)
    return {"cost": net.res_cost, "prices": list(net.res_bus.lam_p)}


def estimation(net, case, measurements):
    branches = elements(net, "branch")
    for own in measurements:
        quantity = {"vm_pu": "v", "p_mw": "p", "q_mvar": "q"}[own["quantity"]]
        kind, index = ("bus", own["bus"]) if "bus" in own else branches[own["branch"] - 1]
        side = SIDES[kind][0] if kind in SIDES else None
        pp.create_measurement(net, quantity, kind, own["value"], own["sigma"], index, side=side)
    estimate(net, init="flat", tolerance=1e-9)
    return state(net.res_bus_est)


def timing(net, case):
    """CPU milliseconds, once numba has compiled."""

    def timed(work, times):
        start = time.process_time()
        for _ in range(times):
            work()
        return (time.process_time() - start) * 1e3 / times

    timed(lambda: solve(net), 3)
    return {
        "version": pp.__version__,
        "numba": net._options["numba"],
        "flow": timed(lambda: solve(net), 50),
        "outages": len(list(outages(net))),
        "contingencies": timed(lambda: [solve(net) for _ in outages(net)], 1),
    }


def answer(study, text, **options):
    studies = {own.__name__: own for own in (flow, contingencies, prices, estimation, timing)}
    return studies[study](from_ppc(read(text)), read(text), **options)


json.dump([answer(**request) for request in json.load(sys.stdin)], sys.stdout)
